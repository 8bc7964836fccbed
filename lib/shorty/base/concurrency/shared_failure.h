#pragma once

#include <exception>
#include <optional>

#include "shorty/base/error.h"

namespace shorty {

/// A failure that one thread catches and others throw. An Error is kept by value, so that each
/// thread leaves with a copy of its own.
class SharedFailure {
 public:
  /// The exception that is being handled.
  static SharedFailure current() {
    SharedFailure failure;
    try {
      throw;
    } catch (const Error& error) {
      failure.error_ = error;
    } catch (...) {
      failure.other_ = std::current_exception();
    }
    return failure;
  }

  explicit operator bool() const { return error_ || other_; }

  void throw_if_any() const {
    if (error_) throw Error(*error_);
    if (other_) std::rethrow_exception(other_);
  }

 private:
  std::optional<Error> error_;
  std::exception_ptr other_;
};

}  // namespace shorty
