#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/transfer/formats/csv.h"
#include "shorty/transfer/formats/records.h"

namespace shorty {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

bool is_remark(std::string_view line) { return line.starts_with('#') || line.starts_with("```"); }

/// The lines that a header is looked for in. They view `text`.
std::vector<std::string_view> first_lines(std::string_view text) {
  constexpr std::size_t kLines = 50;
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kLines) {
    const std::string_view line = text.substr(0, line_size(text));
    if (!trim(line).empty()) lines.push_back(line);
    text.remove_prefix(line.size());
    text.remove_prefix(line_end_size(text));
  }
  return lines;
}

bool starts_like_url(std::string_view line) {
  line = trim(line);
  if (line.starts_with('"')) line.remove_prefix(1);
  const std::string_view start = line.substr(0, line.find_first_of("/?"));
  return start.find_first_of(" ,;\t|<") == std::string_view::npos &&
         start.find_first_of(".:") != std::string_view::npos;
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
    const std::string_view head = text_.ahead();
    const std::vector<std::string_view> lines = first_lines(head);
    if (const std::string_view header = find_header(lines); !header.empty()) {
      const auto above = static_cast<std::size_t>(header.data() - head.data());
      text_.advance(above);
      if (contains(head.substr(0, above), "://")) {
        notes_.add("(above)", fmt::format("what stands above the header on line {} is not imported",
                                          text_.line()));
      }
      text_.skip_line();
    } else if (is_url_list(lines)) {
      columns_ = match_columns({"url"});
    } else {
      fail(ErrorCode::invalid,
           "found no column of targets in the file, which starts {}; name it 'url' in a header row",
           quote(lines.front()));
    }
    if (columns_.names.size() == 1) dialect_ = {.separator = 0};
  }

 private:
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
      if (is_filler()) continue;
      if (cells_.size() > columns_.names.size()) {
        record_.problem = fmt::format(
            "the row has {} cells but the header {}; put quotes around "
            "a cell that holds the separator",
            cells_.size(), columns_.names.size());
        return true;
      }
      for (std::size_t i = 0; i < cells_.size(); ++i) set_cell(i, value_of(i));
      return true;
    }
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
  std::vector<std::string> cells_;
};

}  // namespace

std::unique_ptr<RecordReader> open_table(TextWindow text, Notes& notes) {
  return std::make_unique<TableReader>(std::move(text), notes);
}

}  // namespace shorty
