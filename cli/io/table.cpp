#include "cli/io/table.h"

#include <algorithm>
#include <numeric>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty::cli {
namespace {

constexpr std::string_view kGap = "  ";
constexpr std::size_t kNarrowest = 10;

}  // namespace

std::string fitted(std::string_view text, std::size_t width) {
  std::size_t used = display_width(text);
  if (used <= width) return std::string(text) + std::string(width - used, ' ');
  std::string kept;
  for (used = 1; !text.empty();) {
    const std::string_view rest = text;
    take_code_point(text);
    const std::string_view character = rest.substr(0, rest.size() - text.size());
    if (used + display_width(character) > width) break;
    used += display_width(character);
    kept += character;
  }
  return kept + "…" + std::string(width - std::min(used, width), ' ');
}

void Table::fit_widths(const std::vector<Row>& rows) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    widths_.push_back(columns_[i].title.size());
    for (const Row& row : rows) widths_[i] = std::max(widths_[i], display_width(row[i]));
  }
  const std::size_t room = output_.columns();
  const std::size_t gaps = kGap.size() * (widths_.size() - 1);
  for (std::size_t total = std::accumulate(widths_.begin(), widths_.end(), gaps); total > room;
       --total) {
    std::size_t* widest = nullptr;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].shrinks && widths_[i] > (widest != nullptr ? *widest : kNarrowest))
        widest = &widths_[i];
    }
    if (widest == nullptr) break;
    --*widest;
  }
}

std::string Table::aligned(const Row& row) const {
  Row cells;
  for (std::size_t i = 0; i < row.size(); ++i) {
    cells.push_back(
        fitted(row[i], std::max(widths_[i], columns_[i].shrinks ? 0 : display_width(row[i]))));
  }
  const std::string line = join(cells, kGap);
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

void Table::print(std::vector<Row> rows) {
  for (Row& row : rows) {
    for (std::string& cell : row) cell = escape_controls(cell);
  }
  if (output_.is_terminal() && widths_.empty() && !rows.empty()) {
    fit_widths(rows);
    Row titles;
    for (const Column& column : columns_) titles.push_back(column.title);
    output_.line(output_.styled(Output::Style::bold, aligned(titles)));
  }
  for (const Row& row : rows) output_.line(output_.is_terminal() ? aligned(row) : join(row, "\t"));
}

}  // namespace shorty::cli
