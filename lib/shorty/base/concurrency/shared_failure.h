#pragma once

#include <exception>

#include "shorty/base/error.h"

namespace shorty {

/// For a failure that several threads share: call it under their lock, and each leaves with an
/// Error of its own.
[[noreturn]] inline void throw_own_copy(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    throw Error(error.code(), error.what(), error.field());
  }
}

}  // namespace shorty
