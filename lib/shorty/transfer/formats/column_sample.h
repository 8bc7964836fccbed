#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shorty {

/// With a scheme, or with a host and a path. A bare `menu.pdf` could as well be a key.
bool is_plainly_url(std::string_view cell);
/// Also a bare host, and a URL without a host such as `mailto:`.
bool starts_like_url(std::string_view cell);
/// It has a dot and ends in letters, or has a port.
bool looks_like_host(std::string_view text);
bool is_path(std::string_view cell);
/// From 301 to 308.
bool is_redirect_code(std::string_view cell);

/// The first few values of a column, which show what it holds.
class ColumnSample {
 public:
  /// An empty cell is no value.
  void add(std::string_view cell);

  /// False if there are no values.
  [[nodiscard]] bool all(bool (*holds)(std::string_view)) const;
  [[nodiscard]] bool most(bool (*holds)(std::string_view)) const;
  [[nodiscard]] bool has_repeats() const;

  /// Enough values say so. One alone may be a slip.
  [[nodiscard]] bool holds_no_urls() const;
  /// Such as `Click here`, which are neither URLs nor keys.
  [[nodiscard]] bool holds_labels() const;

  /// Both hold URLs. These are shorter and have one host and no query, and the others do not.
  [[nodiscard]] bool is_plainly_shorter_than(const ColumnSample& other) const;
  /// For two columns of URLs of which nothing else is known.
  [[nodiscard]] bool seems_shorter_than(const ColumnSample& other) const;

 private:
  [[nodiscard]] bool could_be_one_shorteners() const;
  [[nodiscard]] std::size_t mean_size() const;

  std::vector<std::string> values_;
};

/// One for each of the first `width` columns.
std::vector<ColumnSample> samples_of(const std::vector<std::vector<std::string>>& rows,
                                     std::size_t width);

}  // namespace shorty
