#include "shorty/transfer/formats/headerless.h"

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/transfer/formats/cell_times.h"
#include "shorty/transfer/formats/column_sample.h"

namespace shorty {
namespace {

using Cells = std::vector<std::string>;

bool is_wording(std::string_view cell) {
  return std::any_of(cell.begin(), cell.end(),
                     [](char c) { return is_letter(c) || !is_ascii(c); }) &&
         !read_spelled_time(cell);
}

bool could_be_key(std::string_view cell) {
  return cell.find_first_of(" ?&=#@:") == std::string_view::npos && !contains("_-.", cell.front());
}

/// `https://example.com/a,b` may be one URL. It is taken for two cells if what follows has a space
/// or is a URL, or if it is a word in every row and no query is open.
bool is_cut_from_first_url(const std::vector<Cells>& rows) {
  const auto shows_cells = [](const Cells& row) {
    return std::any_of(row.begin() + 1, row.end(), [](const std::string& cell) {
      return contains(cell, ' ') || is_plainly_url(cell);
    });
  };
  const auto has_word = [&](const Cells& row) {
    return row.size() == rows.front().size() && row.size() > 1 &&
           row[0].find_first_of("?#") == std::string::npos && is_wording(row[1]) &&
           could_be_key(row[1]) && !contains(row[1], '/');
  };
  return 2 * std::count_if(rows.begin(), rows.end(), shows_cells) >= std::ssize(rows) ||
         std::all_of(rows.begin(), rows.end(), has_word);
}

}  // namespace

std::optional<Cells> guess_column_names(const std::vector<Cells>& rows, char separator) {
  std::size_t width = 0;
  for (const Cells& row : rows) width = std::max(width, row.size());
  const auto has_cells = [](const Cells& row) { return row.size() > 1; };
  // One stray tab in a title must not make it a table of tabs.
  const std::ptrdiff_t cut_rows = std::count_if(rows.begin(), rows.end(), has_cells);
  if (width < 2 || (separator == '\t' && 2 * cut_rows <= std::ssize(rows))) return std::nullopt;
  const std::vector<ColumnSample> samples = samples_of(rows, width);
  std::vector<std::size_t> urls;
  // A first row without a URL would be a header that is not understood.
  for (std::size_t i = 0; i < rows.front().size(); ++i) {
    if (is_plainly_url(trim(rows.front()[i])) && samples[i].most(is_plainly_url)) urls.push_back(i);
  }
  if (urls.empty() || urls.size() > 2 ||
      (urls.front() == 0 && separator != '\t' && !is_cut_from_first_url(rows))) {
    return std::nullopt;
  }
  if (samples[urls.back()].seems_shorter_than(samples[urls.front()])) std::swap(urls[0], urls[1]);

  Cells names(width);
  names[urls.front()] = "short URL";
  names[urls.back()] = "target";
  const auto name_once = [&](std::size_t column, const char* name, bool fits) {
    if (fits && names[column].empty() && std::count(names.begin(), names.end(), name) == 0) {
      names[column] = name;
    }
  };
  for (std::size_t i = 0; i < width; ++i) {
    const ColumnSample& sample = samples[i];
    name_once(i, "redirect status", i > urls.back() && sample.all(is_redirect_code));
    // Numbers after the target are more likely counts than keys.
    name_once(i, "key",
              urls.size() == 1 && sample.all(could_be_key) && !sample.has_repeats() &&
                  (sample.most(is_wording) || (i + 1 == urls.back() && sample.all(is_digits))));
    name_once(i, "title", sample.most(is_wording));
    if (names[i].empty()) names[i] = std::to_string(i + 1);
  }
  return names;
}

}  // namespace shorty
