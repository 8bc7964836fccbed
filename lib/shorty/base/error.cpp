#include "shorty/base/error.h"

#include <array>
#include <system_error>

namespace shorty {
namespace {

constexpr std::array<std::string_view, 7> kCodeNames{
    "not_found", "invalid", "conflict", "gone", "unavailable", "denied", "rate_limited"};

}  // namespace

std::string_view code_name(ErrorCode code) { return kCodeNames.at(static_cast<std::size_t>(code)); }

std::optional<ErrorCode> code_named(std::string_view name) {
  for (std::size_t i = 0; i < kCodeNames.size(); ++i) {
    if (kCodeNames.at(i) == name) return static_cast<ErrorCode>(i);
  }
  return std::nullopt;
}

std::string system_message(int error_number) {
  return std::generic_category().message(error_number);
}

}  // namespace shorty
