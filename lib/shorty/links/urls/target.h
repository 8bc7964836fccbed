#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shorty {

inline constexpr std::size_t kMaxTargetBytes = 32'768;

/// Decides which URLs links may lead to. Thread-safe.
class TargetRules {
 public:
  /// Throws Error(invalid) for a scheme that is malformed or can never be allowed.
  explicit TargetRules(const std::vector<std::string>& more_schemes = {});

  /// The URL to store for what a user typed: printable ASCII that takes a browser to the same
  /// place, with every other byte kept. Throws Error(invalid), naming the cause.
  [[nodiscard]] std::string accept(std::string_view typed) const;

 private:
  [[nodiscard]] bool allows(std::string_view scheme) const;
  [[nodiscard]] std::string with_scheme(std::string_view typed) const;

  std::vector<std::string> schemes_;
};

}  // namespace shorty
