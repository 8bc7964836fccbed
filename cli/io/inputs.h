#pragma once

#include <functional>
#include <string_view>

#include "cli/context.h"

namespace shorty::cli {

/// Whether an input that is blank or fails still gets a line of output, so that `paste` lines up.
enum class Gaps { kept, dropped };

/// Reports the bad ones among many inputs, and remembers the first.
class InputErrors {
 public:
  InputErrors(Context& context, Gaps gaps) : context_(context), gaps_(gaps) {}

  /// `place` is `line` or `argument`.
  void report(std::string_view place, std::int64_t number, const Error& error);
  void skip_blank();

  [[nodiscard]] int exit_code() const { return exit_code_; }

 private:
  Context& context_;
  const Gaps gaps_;
  int exit_code_ = 0;
};

Error line_too_long();

/// Calls `handle` for each operand, or for each line of standard input if the operand is `-`.
/// Among many inputs it goes on past an Error. Returns the exit code.
int for_each_input(Context& context, Gaps gaps,
                   const std::function<void(std::string_view)>& handle);

/// The same for work that takes a while, whose progress a terminal shows.
int work_through_inputs(Context& context, Gaps gaps,
                        const std::function<void(std::string_view)>& handle);

/// Whether the operands are several, or `-`. Throws Error(invalid) for `-` among others.
bool has_many_inputs(const Arguments& arguments);

}  // namespace shorty::cli
