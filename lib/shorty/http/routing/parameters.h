#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

/// The decoded fields of a query string, a form or a path.
class Parameters {
 public:
  Parameters() = default;

  /// Reads `a=1&b=x+y`.
  explicit Parameters(std::string_view encoded);

  /// Throws Error(invalid) past a limit on the number of fields.
  void add(std::string name, std::string value);

  /// The last value of that name.
  [[nodiscard]] std::optional<std::string> get(std::string_view name) const;

  /// Every value of that name, in the order sent.
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;

  /// Throws Error(invalid) for a value that is not a whole number.
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t if_missing) const;

  /// Throws Error(invalid) for a field with any other name.
  void allow_only(const std::vector<std::string_view>& names) const;

 private:
  std::vector<std::pair<std::string, std::string>> fields_;
};

}  // namespace shorty
