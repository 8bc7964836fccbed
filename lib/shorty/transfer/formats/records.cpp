#include "shorty/transfer/formats/records.h"

#include <fmt/core.h>

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/fields/link_fields.h"
#include "shorty/transfer/workbooks/sheet_cell.h"

namespace shorty {
namespace {

bool is_exported(std::string_view name) {
  const LinkField* field = find_link_field(name);
  return field != nullptr ? field->is(LinkField::in_jsonl)
                          : is_one_of(name, "domainHome domainNotFound domainGone domainFallback");
}

/// `utm_source` for `UTM Source` or `utmSource`, and empty text for any other kind of name.
std::string utm_parameter_of(std::string_view name) {
  if (!equal_ignoring_case(name.substr(0, 3), "utm")) return {};
  std::string rest = to_lower(trim(name.substr(3, name.find_first_of("([") - 3)));
  std::replace_if(
      rest.begin(), rest.end(), [](char c) { return contains(" -.", c); }, '_');
  const bool is_set_apart = name.size() > 3 && (name[3] < 'a' || name[3] > 'z');
  rest.erase(0, rest.find_first_not_of('_'));
  return is_set_apart && !rest.empty() && encode_component(rest) == rest ? "utm_" + rest : "";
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

/// These have URLs on many lines, which must not be taken for a list of links.
void refuse_other_documents(std::string_view text) {
  const auto starts_any = [](std::string_view line,
                             std::initializer_list<std::string_view> starts) {
    return std::any_of(starts.begin(), starts.end(),
                       [&](std::string_view start) { return line.starts_with(start); });
  };
  const std::string head = to_lower(trim(text.substr(0, 4096)));
  if (head.starts_with("<!doctype netscape-bookmark") ||
      (head.starts_with('{') &&
       (contains(head, "\"text/x-moz-place") || contains(head, "\"bookmark_bar\":")))) {
    fail(ErrorCode::invalid,
         "the file is a browser's bookmarks; list the URLs that you want shortened, one a line");
  }
  if (starts_any(head, {"<!doctype", "<html", "<?xml"})) {
    fail(ErrorCode::invalid, "the file is a web page or XML; export the links as CSV or JSON");
  }
  for (const std::string_view line : first_lines(head, 50)) {
    if (starts_any(line, {"-- mysql dump", "-- mariadb dump", "-- phpmyadmin sql dump",
                          "-- postgresql database dump", "/*!40", "/*m!", "begin transaction;"}) ||
        (starts_any(line, {"insert into ", "create table "}) && contains(line, '(')) ||
        starts_any(line, {"insert into `", "insert into \""})) {
      fail(ErrorCode::invalid,
           "the file is an SQL dump; load it into a database, and export the table of links as "
           "CSV or as shorty-migrate(7) shows for YOURLS");
    }
    // What follows a row of a table may be a title.
    if (contains(line, "://") && !line.starts_with("--")) break;
  }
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
  record_.utm_cells.clear();
  record_.visit_counts.clear();
  record_.redirect_rules.reset();
  record_.continues = false;
  return read() ? &record_ : nullptr;
}

void RecordReader::use_columns(Columns columns) {
  columns_ = std::move(columns);
  for (const std::string& doubt : columns_.doubts) notes_.add(doubt, doubt);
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
  } else if (const std::string parameter = utm_parameter_of(name); !parameter.empty()) {
    record_.utm_cells.push_back(fmt::format("{}={}", parameter, value));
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
  if (text.ahead().starts_with(kSheetMark)) return open_table(std::move(text), notes);
  refuse_other_documents(text.ahead());
  const auto open = looks_like_json(text.ahead())    ? open_json
                    : is_redirect_list(text.ahead()) ? open_redirect_list
                                                     : open_table;
  return open(std::move(text), notes);
}

void LookAhead::for_each(const std::function<bool(const Record&)>& take) const {
  Notes unheard;
  const auto records = open_records(source, unheard, encoding);
  for (const Record* record = records->next(); record != nullptr && take(*record);) {
    record = records->next();
  }
}

}  // namespace shorty
