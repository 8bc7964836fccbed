#include "shorty/links/fields/redirect_record.h"

#include <algorithm>
#include <charconv>

#include "shorty/base/error.h"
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

/// Text may go into a header as it is.
bool is_printable(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }) == 0;
}

/// Takes the next field from `text`: one line or, for a list, one for each item.
bool read_field(std::string_view& text, Link& link) {
  std::string_view line = take_until(text, '\n');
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
    return is_printable(line);
  }
  if (access.type == FieldType::list) {
    std::vector<std::string> items{std::string(line)};
    while (text.starts_with(found->field->letter))
      items.emplace_back(take_until(text, '\n').substr(1));
    if (!std::all_of(items.begin(), items.end(), is_printable)) return false;
    try {
      access.set(link, std::move(items));
    } catch (const Error&) {
      return false;
    }
    return true;
  }
  std::int64_t number = 0;
  const auto result = std::from_chars(line.data(), line.data() + line.size(), number);
  access.set(link, number);
  return result.ec == std::errc() && result.ptr == line.data() + line.size();
}

}  // namespace

std::string encode_record(const Destination& destination) {
  return encode_record(Link{destination});
}

std::string encode_record(const Link& link) {
  std::string text;
  text.reserve(link.target.size() + 32);
  text += kVersion;
  for (const auto& [field, usual] : record_fields()) {
    const FieldValue value = field->access.get(link);
    if (value == usual) continue;
    if (const auto* items = std::get_if<std::vector<std::string>>(&value)) {
      for (const std::string& item : *items) text += std::string{'\n', field->letter} + item;
      continue;
    }
    text += {'\n', field->letter};
    if (const auto* own = std::get_if<std::string>(&value)) {
      text += *own;
    } else if (field->access.type != FieldType::flag) {
      text += field_text(value);
    }
  }
  return text;
}

std::optional<RedirectRecord> decode_record(std::int64_t link_id, std::string_view text) {
  if (take_until(text, '\n') != kVersion) return std::nullopt;
  Link link;
  while (!text.empty()) {
    if (!read_field(text, link)) return std::nullopt;
  }
  if (link.target.empty() || link.redirect_status / 100 != 3) return std::nullopt;
  return RedirectRecord{std::move(static_cast<Destination&>(link)), link_id};
}

}  // namespace shorty
