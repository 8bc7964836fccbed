#include "shorty/transfer/formats/csv.h"

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/transfer/formats/cell_times.h"
#include "shorty/transfer/sources/text_window.h"

namespace shorty {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

class RowSplitter {
 public:
  RowSplitter(std::string_view text, CsvDialect dialect) : text_(text), dialect_(dialect) {}

  /// Reads the cell that starts at `start`, and returns its end or kNone.
  std::size_t read_cell(std::size_t start, std::string& cell) const {
    const std::size_t open = after_spaces(start);
    if (dialect_.separator == 0 || open == text_.size() || text_[open] != '"') {
      return read_bare(start, cell);
    }
    const std::size_t close = closing_quote(open);
    const std::string_view inside = text_.substr(open + 1, close - open - 1);
    const bool one_line = close != kNone && line_size(inside) == inside.size();
    const bool well_formed = close != kNone && ends_cell(after_spaces(close + 1));
    // A dump that went through a spreadsheet does have quoting, where a cell needed it.
    const bool needed =
        one_line ? contains(inside, "\"\"") || contains(inside, '\t') : !contains(inside, '\t');
    if (!well_formed || (dialect_.is_database_dump && !needed)) {
      return one_line || dialect_.separator == '\t' ? read_bare(start, cell) : kNone;
    }
    cell.clear();
    for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2U : 1U) cell += inside[i];
    return after_spaces(close + 1);
  }

  [[nodiscard]] bool ends_row(std::size_t at) const {
    return at == text_.size() || text_[at] == '\n' || text_[at] == '\r';
  }

 private:
  [[nodiscard]] bool ends_cell(std::size_t at) const {
    return ends_row(at) || (text_[at] == dialect_.separator && dialect_.separator != 0);
  }

  [[nodiscard]] std::size_t after_spaces(std::size_t at) const {
    while (at < text_.size() && text_[at] == ' ') ++at;
    return at;
  }

  [[nodiscard]] std::size_t closing_quote(std::size_t open) const {
    std::size_t at = text_.find('"', open + 1);
    while (at != kNone && text_.substr(at + 1).starts_with('"')) at = text_.find('"', at + 2);
    return at;
  }

  std::size_t read_bare(std::size_t start, std::string& cell) const {
    std::size_t end = start;
    while (!ends_cell(end)) ++end;
    cell = text_.substr(start, end - start);
    if (dialect_.is_database_dump && contains(cell, '\\')) unescape(cell);
    return end;
  }

  static void unescape(std::string& cell) {
    std::string plain;
    for (std::size_t i = 0; i < cell.size(); ++i) {
      const std::size_t kind = cell[i] == '\\' ? std::string_view("tn\\").find(cell[i + 1]) : kNone;
      plain += kind == kNone ? cell[i] : "\t\n\\"[kind];
      if (kind != kNone) ++i;
    }
    cell = std::move(plain);
  }

  std::string_view text_;
  CsvDialect dialect_;
};

bool starts_formula(std::string_view text) {
  if (contains("'\t\r\n", text.front())) return true;
  text = trim_unicode(text);
  if (text.empty()) return false;
  // Some spreadsheets take the full-width signs too.
  return std::u32string_view(U"=+-@＝＋－＠").find(take_code_point(text)) != kNone;
}

/// Such as `007`, `12e45678`, `1-2`, `MAR1` and `true`.
bool looks_like_value(std::string_view text) {
  std::string letters;
  std::copy_if(text.begin(), text.end(), std::back_inserter(letters), is_letter);
  letters = to_lower(letters);
  if (std::none_of(text.begin(), text.end(), is_digit)) {
    return letters == "true" || letters == "false";
  }
  return letters.empty() || letters == "e" || letters == "am" || letters == "pm" ||
         month_named(letters) != 0;
}

}  // namespace

std::size_t split_csv_row(std::string_view text, CsvDialect dialect,
                          std::vector<std::string>& cells) {
  const RowSplitter splitter(text, dialect);
  for (std::size_t count = 1, at = 0;; ++count, ++at) {
    if (cells.size() < count) cells.emplace_back();
    at = splitter.read_cell(at, cells[count - 1]);
    if (at == kNone || splitter.ends_row(at)) {
      cells.resize(count);
      return at;
    }
  }
}

std::string csv_cell(std::string_view text) {
  if (text.empty()) return {};
  std::string cell = starts_formula(text) || looks_like_value(text) ? "'" : "";
  if (text.find_first_of("\",;\t\r\n ") == kNone) return cell.append(text);
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return '"' + cell + '"';
}

std::string_view without_guard(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') ? 1 : 0);
}

}  // namespace shorty
