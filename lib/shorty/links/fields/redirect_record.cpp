#include "shorty/links/fields/redirect_record.h"

#include <algorithm>
#include <charconv>

#include "shorty/base/text/text.h"
#include "shorty/links/fields/link_fields.h"

namespace shorty {
namespace {

/// It rises only if a letter's meaning changes. A reader refuses letters that it does not know.
constexpr std::string_view kVersion = "1";

struct RecordField {
  const LinkField* field;
  FieldValue usual;
};

const std::vector<RecordField>& record_fields() {
  static const std::vector<RecordField> fields = [] {
    std::vector<RecordField> all;
    for (const LinkField& field : link_fields()) {
      if (field.letter != 0) all.push_back({&field, field.access.get(Link())});
    }
    return all;
  }();
  return fields;
}

/// Text must be visible ASCII, since it may go into a header as it is.
bool read_line(std::string_view line, Link& link) {
  if (line.empty()) return false;
  const auto& fields = record_fields();
  const auto found = std::find_if(fields.begin(), fields.end(), [&](const RecordField& candidate) {
    return candidate.field->letter == line.front();
  });
  if (found == fields.end()) return false;
  const LinkField::Access& access = found->field->access;
  line.remove_prefix(1);
  if (access.type == FieldType::flag) {
    access.set(link, true);
    return line.empty();
  }
  if (access.type == FieldType::text) {
    access.set(link, std::string(line));
    return std::count_if(line.begin(), line.end(), [](char c) { return c <= ' ' || c > '~'; }) == 0;
  }
  std::int64_t number = 0;
  const auto result = std::from_chars(line.data(), line.data() + line.size(), number);
  access.set(link, number);
  return result.ec == std::errc() && result.ptr == line.data() + line.size();
}

}  // namespace

std::string encode_record(const Destination& destination) {
  const Link link{destination};
  std::string text(kVersion);
  for (const auto& [field, usual] : record_fields()) {
    const FieldValue value = field->access.get(link);
    if (value == usual) continue;
    text += {'\n', field->letter};
    if (field->access.type != FieldType::flag) text += field_text(value);
  }
  return text;
}

std::optional<RedirectRecord> decode_record(std::int64_t link_id, std::string_view text) {
  if (take_until(text, '\n') != kVersion) return std::nullopt;
  Link link;
  while (!text.empty()) {
    if (!read_line(take_until(text, '\n'), link)) return std::nullopt;
  }
  if (link.target.empty() || link.redirect_status / 100 != 3) return std::nullopt;
  return RedirectRecord{std::move(static_cast<Destination&>(link)), link_id};
}

}  // namespace shorty
