#include "cli/io/inputs.h"

#include <algorithm>

#include "cli/io/line_reader.h"
#include "cli/io/progress_bar.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/text.h"

namespace shorty::cli {

void InputErrors::report(std::string_view place, std::int64_t number, const Error& error) {
  if (exit_code_ == 0) exit_code_ = cli::exit_code(error.code());
  if (context_.json()) {
    context_.output().line(JsonWriter()
                               .integer("line", number)
                               .string("code", code_name(error.code()))
                               .string("detail", error.what())
                               .finish());
  } else {
    skip_blank();
  }
  context_.output().flush();  // Keeps the two streams in order on a terminal.
  print_message(fmt::format("{} {}: {}", place, number, error.what()));
}

void InputErrors::skip_blank() {
  if (gaps_ == Gaps::kept) context_.output().line({});
}

Error line_too_long() { return {ErrorCode::invalid, "the line is over the limit of 1 MiB"}; }

bool has_many_inputs(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands;
  const bool reads_lines = std::find(operands.begin(), operands.end(), "-") != operands.end();
  if (reads_lines && operands.size() > 1) {
    fail(ErrorCode::invalid, "'-' reads standard input, so it must be the only argument");
  }
  return reads_lines || operands.size() > 1;
}

int work_through_inputs(Context& context, Gaps gaps,
                        const std::function<void(std::string_view)>& handle) {
  const std::size_t operands = context.arguments().operands.size();
  ProgressBar progress;
  std::size_t done = 0;
  return for_each_input(context, gaps, [&](std::string_view input) {
    if (operands > 1) {
      progress.show(static_cast<double>(done) / static_cast<double>(operands),
                    fmt::format("{} of {}", done, operands));
    } else if (done > 0) {
      progress.show(fmt::format("{} done", done));
    }
    ++done;
    handle(input);
  });
}

int for_each_input(Context& context, Gaps gaps,
                   const std::function<void(std::string_view)>& handle) {
  const std::vector<std::string>& operands = context.arguments().operands;
  if (!has_many_inputs(context.arguments())) {
    handle(operands.front());
    return 0;
  }
  InputErrors errors(context, gaps);
  const auto try_input = [&](std::string_view place, std::int64_t number, std::string_view text) {
    try {
      handle(text);
    } catch (const Error& error) {
      errors.report(place, number, error);
    }
  };
  if (operands.size() > 1) {
    std::int64_t number = 0;
    for (const std::string& operand : operands) try_input("argument", ++number, operand);
    return errors.exit_code();
  }
  LineReader reader;
  while (const auto line = reader.next()) {
    if (line->too_long) {
      errors.report("line", line->number, line_too_long());
    } else if (const std::string_view text = trim(line->text); text.empty()) {
      errors.skip_blank();
    } else {
      try_input("line", line->number, text);
    }
    if (!reader.has_line(0)) context.output().flush();
  }
  return errors.exit_code();
}

}  // namespace shorty::cli
