#include <algorithm>
#include <span>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/transfer/formats/csv.h"
#include "shorty/transfer/formats/headerless.h"
#include "shorty/transfer/formats/records.h"
#include "shorty/transfer/workbooks/sheet_cell.h"

namespace shorty {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

bool is_remark(std::string_view line) { return line.starts_with('#') || line.starts_with("```"); }

/// The lines that a header is looked for in.
constexpr std::size_t kFirstLines = 50;

/// Without the remarks, and the rows that are blank or go on past their line.
std::vector<std::vector<std::string>> rows_in(std::span<const std::string_view> lines,
                                              CsvDialect dialect) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string_view line : lines) {
    std::vector<std::string> cells;
    if (is_remark(line) || split_csv_row(line, dialect, cells) == std::string_view::npos) continue;
    while (!cells.empty() && trim(cells.back()).empty()) cells.pop_back();
    if (!cells.empty()) rows.push_back(std::move(cells));
  }
  return rows;
}

/// Whether the lines are URLs, and not a table whose columns are unknown.
bool is_url_list(std::vector<std::string_view> lines) {
  std::erase_if(lines, is_remark);
  if (lines.empty()) return true;
  for (const char separator : kSeparators) {
    const auto has_cells = [&](std::string_view line) { return contains(line, separator); };
    const auto has_second_url = [&](std::string_view line) {
      return contains(line, separator + std::string("http"));
    };
    if (std::all_of(lines.begin(), lines.end(), has_cells) &&
        (!starts_like_url(lines.front()) ||
         std::all_of(lines.begin(), lines.end(), has_second_url))) {
      return false;
    }
  }
  return std::any_of(lines.begin(), lines.end(), starts_like_url);
}

/// CSV in any dialect, or a list of URLs, which is a table of one column.
class TableReader final : public RecordReader {
 public:
  TableReader(TextWindow text, Notes& notes) : RecordReader(std::move(text), notes) {
    is_sheet_ = text_.ahead().starts_with(kSheetMark);
    if (is_sheet_) text_.advance(kSheetMark.size());
    const std::string_view head = text_.ahead();
    const std::vector<std::string_view> lines = first_lines(head, kFirstLines);
    if (const std::string_view header = find_header(lines); !header.empty()) {
      const auto above = static_cast<std::size_t>(header.data() - head.data());
      text_.advance(above);
      if (contains(head.substr(0, above), "://")) {
        notes_.add("(above)", fmt::format("what stands above the header on line {} is not imported",
                                          text_.line()));
      }
      text_.skip_line();
      const auto below = std::find_if(lines.begin(), lines.end(), [&](std::string_view line) {
        return line.data() > header.data();
      });
      const auto samples =
          samples_of(rows_in({below, lines.end()}, dialect_), columns_.names.size());
      use_columns(match_columns(columns_.names, samples));
    } else if (!guess_columns(lines)) {
      if (!is_url_list(lines)) {
        fail(ErrorCode::invalid,
             "found no column of targets in the file, which starts {}; name it 'url' in a header "
             "row",
             quote(lines.front()));
      }
      use_columns(match_columns({"url"}));
      is_bare_list_ = true;
    }
    if (columns_.names.size() == 1) dialect_ = {.separator = 0};
    if (is_sheet_) dialect_ = {.separator = '\t'};
  }

 private:
  bool guess_columns(const std::vector<std::string_view>& lines) {
    for (const char separator : std::string_view("\t;,|")) {
      const auto names = guess_column_names(rows_in(lines, {separator}), separator);
      if (!names) continue;
      notes_.add("(headerless)",
                 fmt::format("the file has no header, so its columns are read as: {}; a header row "
                             "can name them otherwise",
                             join(*names, ", ")));
      dialect_ = {separator};
      use_columns(match_columns(*names));
      return true;
    }
    return false;
  }

  /// A line of a list may have been meant as several cells.
  void note_separator_in(std::string_view url) {
    if (url.find_first_of(" ,;|") == std::string_view::npos || !notes_.wants("(whole)")) return;
    notes_.add("(whole)", fmt::format("a line is read as one URL, even if it has spaces or commas "
                                      "as line {} does; if they part columns, add a header row",
                                      record_.line));
  }

  /// The line that, with one of the separators, names a target and the most besides.
  std::string_view find_header(const std::vector<std::string_view>& lines) {
    constexpr std::size_t kMaxColumns = 16'384;
    std::string_view header;
    std::ptrdiff_t best_score = 0;
    for (const std::string_view line : lines) {
      if (contains(line, "://")) continue;
      for (const char separator : kSeparators) {
        if (split_csv_row(line, {separator}, cells_) == std::string_view::npos ||
            cells_.size() > kMaxColumns ||
            (cells_.size() == 1 && separator != kSeparators.front())) {
          continue;
        }
        for (std::string& name : cells_) {
          text_.repair(name);
          name = std::string(trim_unicode(name));
        }
        Columns columns = match_columns(cells_);
        const auto known = std::count_if(columns.fields.begin(), columns.fields.end(),
                                         [](Field field) { return field != Field::unknown; });
        const std::ptrdiff_t score = 2 * known + (cells_.size() > 1 ? 1 : 0);
        if (!columns.has(Field::target) || score <= best_score ||
            starts_like_url(columns.name_of(Field::target))) {
          continue;
        }
        best_score = score;
        header = line;
        dialect_ = {separator,
                    separator == '\t' && columns.from_yourls_table && !contains(line, '"')};
        columns_ = std::move(columns);
      }
    }
    return header;
  }

  bool read() override {
    while (true) {
      const std::string_view text = text_.ahead().substr(0, kMaxRecordBytes + 2);
      if (text.empty()) return false;
      record_.line = text_.line();
      // A list that a spreadsheet saved has quotes around the URLs with commas.
      const bool quoted_url = dialect_.separator == 0 && text.starts_with('"');
      const std::size_t size = split_csv_row(text, quoted_url ? CsvDialect() : dialect_, cells_);
      if (size > kMaxRecordBytes) {
        record_.problem = size != std::string_view::npos
                              ? kRecordTooLong
                              : "a quote is left open, or the record is over 1 MiB";
        text_.skip_line();
        return true;
      }
      text_.advance(size + line_end_size(text.substr(size)));
      for (std::string& cell : cells_) repair_encoding(cell);
      if (is_sheet_) unpack_cells();
      if (!record_.problem.empty()) return true;
      if (is_filler()) continue;
      if (cells_.size() > columns_.names.size()) {
        record_.problem = fmt::format(
            "the row has {} cells but the header {}; put quotes around "
            "a cell that holds the separator",
            cells_.size(), columns_.names.size());
        return true;
      }
      for (std::size_t i = 0; i < cells_.size(); ++i) set_cell(i, value_of(i));
      if (is_bare_list_ && !quoted_url && !is_sheet_) note_separator_in(record_[Field::target]);
      return true;
    }
  }

  /// Of a hyperlink, a column of URLs takes where it leads, and any other what it shows.
  void unpack_cells() {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      SheetCell cell = SheetCell::unpacked(cells_[i]);
      const Field field = i < columns_.fields.size() ? columns_.fields[i] : Field::unknown;
      const bool holds_urls = field == Field::target || field == Field::short_url;
      const bool holds_keys =
          field == Field::key || field == Field::custom_key || field == Field::short_url;
      if (holds_urls && !cell.link.empty()) {
        cell.text = url_of(cell);
      } else if (cell.kind == SheetCell::Kind::missing && field != Field::unknown) {
        record_.problem =
            fmt::format("the column {} has an error, or a formula without a saved value",
                        quote(columns_.names[i]));
      } else if (cell.kind == SheetCell::Kind::converted && holds_keys) {
        record_.problem = fmt::format("the spreadsheet has turned the key into {}; type it as text",
                                      quote(cell.text));
      }
      cells_[i] = std::move(cell.text);
    }
  }

  /// A spreadsheet keeps the old hyperlink when a URL is typed over.
  std::string url_of(const SheetCell& cell) {
    const std::string_view shown = trim_unicode(cell.text);
    if (!is_plainly_url(shown) || !contains(shown, "://") || contains(shown, "...") ||
        contains(shown, "…")) {
      return cell.link;
    }
    if (percent_decode(cell.link) != percent_decode(shown) && cell.link != cell.text + '/') {
      notes_.add(
          fmt::format("(hyperlink {})", std::min<std::int64_t>(++stale_links_, 10)),
          fmt::format("line {}: a cell shows {}, which is taken, but its hyperlink leads to {}",
                      record_.line, quote(shown), quote(cell.link)));
    }
    return cell.text;
  }

  /// Drops empty cells from the end, and says whether the row is blank, a remark, the header again
  /// or a total.
  bool is_filler() {
    const auto is_blank = [](const std::string& cell) { return trim_unicode(cell).empty(); };
    while (!cells_.empty() && is_blank(cells_.back())) cells_.pop_back();
    if (cells_.empty() || (cells_.size() == 1 && is_remark(cells_.front()))) return true;
    const auto target = static_cast<std::size_t>(
        std::find(columns_.fields.begin(), columns_.fields.end(), Field::target) -
        columns_.fields.begin());
    if (target < cells_.size() && !is_blank(cells_[target])) {
      return trim_unicode(cells_[target]) == columns_.names[target];
    }
    const std::string label = plain_name(*std::find_if_not(cells_.begin(), cells_.end(), is_blank));
    if (!is_one_of(label, "total totals grandtotal sum")) return false;
    notes_.add("(total)", fmt::format("line {} is skipped as a row of totals", record_.line));
    return true;
  }

  [[nodiscard]] std::string_view value_of(std::size_t column) const {
    if (columns_.from_shorty) return without_guard(cells_[column]);
    const std::string_view value = trim_unicode(cells_[column]);
    const bool may_be_null = (dialect_.separator == '\t' || columns_.from_yourls_table) &&
                             columns_.fields[column] != Field::key;
    return may_be_null && (value == "NULL" || value == "\\N") ? std::string_view() : value;
  }

  CsvDialect dialect_;
  bool is_bare_list_ = false;
  bool is_sheet_ = false;
  std::int64_t stale_links_ = 0;
  std::vector<std::string> cells_;
};

}  // namespace

std::unique_ptr<RecordReader> open_table(TextWindow text, Notes& notes) {
  return std::make_unique<TableReader>(std::move(text), notes);
}

}  // namespace shorty
