#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <ostream>
#include <string>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"

namespace shorty::test {

/// `code: message` of the Error that `action` throws, or `no error`.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return std::string(code_name(error.code())) + ": " + error.what();
  }
  return "no error";
}

/// Checks that `action` throws an Error with that code, whose message holds `cause`.
inline void check_fails(ErrorCode code, std::string_view cause,
                        const std::function<void()>& action) {
  const std::string error = error_of(action);
  INFO("expected ", code_name(code), " with '", cause, "', got ", error);
  CHECK((error.starts_with(code_name(code)) && contains(error, cause)));
}

}  // namespace shorty::test
