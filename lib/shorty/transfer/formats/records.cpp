#include "shorty/transfer/formats/records.h"

#include <fmt/core.h>

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/fields/link_fields.h"

namespace shorty {
namespace {

bool is_exported(std::string_view name) {
  const LinkField* field = find_link_field(name);
  return field != nullptr ? field->is(LinkField::in_jsonl)
                          : is_one_of(name, "domainHome domainNotFound domainGone domainFallback");
}

bool looks_like_json(std::string_view text) {
  for (text = trim(text); text.starts_with("//") || text.starts_with("```");) {
    text = trim(text.substr(line_size(text)));
  }
  if (text.size() < 2) return false;
  const char second = trim(text.substr(1)).front();
  if (text.front() == '{') return second == '"' || second == '}';
  return text.front() == '[' && contains("{[]\"", second);
}

}  // namespace

bool Notes::wants(std::string_view topic) const {
  constexpr std::size_t kMaxTopics = 50;
  return topics_.size() < kMaxTopics &&
         std::find(topics_.begin(), topics_.end(), topic) == topics_.end();
}

void Notes::add(std::string_view topic, std::string note) {
  if (!wants(topic)) return;
  topics_.emplace_back(topic);
  unread_.push_back(std::move(note));
}

const Record* RecordReader::next() {
  for (std::string& cell : record_.cells) cell.clear();
  record_.item = 0;
  record_.problem.clear();
  record_.columns = &columns_;
  record_.own_cells.clear();
  record_.visit_counts.clear();
  record_.continues = false;
  return read() ? &record_ : nullptr;
}

void RecordReader::set_cell(std::size_t column, std::string_view value) {
  // Fixed-width exports pad with NUL.
  value = value.substr(0, value.find_last_not_of('\0') + 1);
  if (value.empty()) return;
  const Field field = columns_.fields[column];
  if (field != Field::unknown) {
    std::string& cell = record_.cells.at(static_cast<std::size_t>(field));
    cell += value;
    if (field >= Field::password) cell += '\n';
    return;
  }
  const std::string& name = columns_.names[column];
  if (columns_.from_shorty && is_exported(name)) {
    record_.own_cells[name] += value;
  } else if (value != "false" && notes_.wants(name)) {
    notes_.add(name, name.empty() ? "a column without a name is not carried over"
                                  : fmt::format("the column {} is not carried over", quote(name)));
  }
}

void RecordReader::repair_encoding(std::string& text) {
  const std::string_view guess = text_.repair(text);
  if (guess.empty() || !notes_.wants("(encoding)")) return;
  notes_.add(
      "(encoding)",
      fmt::format("text that is not UTF-8 is read as {}, from line {}; --encoding names another",
                  guess, record_.line));
}

std::unique_ptr<RecordReader> open_records(const ByteSource& source, Notes& notes,
                                           const std::string& encoding) {
  TextWindow text(source, encoding);
  const auto open = looks_like_json(text.ahead()) ? open_json : open_table;
  return open(std::move(text), notes);
}

}  // namespace shorty
