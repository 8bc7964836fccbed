#include "shorty/transfer/formats/column_sample.h"

#include <algorithm>
#include <set>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

std::string_view host_in(std::string_view url) {
  if (const std::size_t at = url.find("://"); at != std::string_view::npos)
    url.remove_prefix(at + 3);
  return url.substr(0, url.find('/'));
}

}  // namespace

bool starts_like_url(std::string_view cell) {
  cell = trim(cell);
  if (cell.starts_with('"')) cell.remove_prefix(1);
  const std::string_view start = cell.substr(0, cell.find_first_of("/?"));
  return start.find_first_of(" ,;\t|<") == std::string_view::npos &&
         start.find_first_of(".:") != std::string_view::npos;
}

bool looks_like_host(std::string_view text) {
  const std::size_t end = text.find_last_of(".:");
  if (end == std::string_view::npos || end == 0) return false;
  const std::string_view last = text.substr(end + 1);
  if (is_digits(last)) return text[end] == ':' || std::count(text.begin(), text.end(), '.') == 3;
  return last.size() >= 2 && !is_digit(last.front());
}

bool is_plainly_url(std::string_view cell) {
  const std::string_view start = cell.substr(0, cell.find('/'));
  return starts_like_url(cell) &&
         (cell.starts_with("www.") || cell.starts_with("mailto:") ||
          (start.size() < cell.size() && (start.ends_with(':') || looks_like_host(start))));
}

bool is_path(std::string_view cell) { return cell.starts_with('/') && !cell.starts_with("//"); }

bool is_redirect_code(std::string_view cell) {
  if (cell.ends_with(".0")) cell.remove_suffix(2);
  return cell.size() == 3 && cell >= "301" && cell <= "308";
}

void ColumnSample::add(std::string_view cell) {
  cell = trim_unicode(cell);
  if (!cell.empty()) values_.emplace_back(cell);
}

bool ColumnSample::all(bool (*holds)(std::string_view)) const {
  return !values_.empty() && std::all_of(values_.begin(), values_.end(), holds);
}

bool ColumnSample::most(bool (*holds)(std::string_view)) const {
  return 2 * std::count_if(values_.begin(), values_.end(), holds) > std::ssize(values_);
}

bool ColumnSample::has_repeats() const {
  return std::set<std::string_view>(values_.begin(), values_.end()).size() < values_.size();
}

bool ColumnSample::holds_no_urls() const {
  return all(is_path) ||
         (values_.size() > 1 && std::none_of(values_.begin(), values_.end(), starts_like_url));
}

bool ColumnSample::holds_labels() const {
  return all([](std::string_view cell) { return !contains(cell, '/'); }) &&
         (has_repeats() || most([](std::string_view cell) { return contains(cell, ' '); }));
}

bool ColumnSample::could_be_one_shorteners() const {
  return std::all_of(values_.begin(), values_.end(), [&](const std::string& url) {
    return !contains(url, '?') && host_in(url) == host_in(values_.front());
  });
}

std::size_t ColumnSample::mean_size() const {
  std::size_t bytes = 0;
  for (const std::string& value : values_) bytes += value.size();
  return bytes / std::max<std::size_t>(values_.size(), 1);
}

bool ColumnSample::is_plainly_shorter_than(const ColumnSample& other) const {
  return most(is_plainly_url) && other.most(is_plainly_url) && could_be_one_shorteners() &&
         !has_repeats() && !other.could_be_one_shorteners() && mean_size() < other.mean_size();
}

bool ColumnSample::seems_shorter_than(const ColumnSample& other) const {
  if (has_repeats() != other.has_repeats()) return other.has_repeats();
  return mean_size() < other.mean_size() &&
         (could_be_one_shorteners() || !other.could_be_one_shorteners());
}

std::vector<ColumnSample> samples_of(const std::vector<std::vector<std::string>>& rows,
                                     std::size_t width) {
  std::vector<ColumnSample> samples(width);
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < std::min(row.size(), width); ++i) samples[i].add(row[i]);
  }
  return samples;
}

}  // namespace shorty
