#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "cli/context.h"
#include "cli/parsing/command_line.h"

namespace shorty::cli {
namespace {

void prepare_process() {
  // These faults then arrive as errors, which can be named.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A file or socket must not take the number of a closed standard stream, and get its output.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

int run_command(const Command& command, Context& context) {
  try {
    const int code = command.run(context);
    if (!command.may_need_no_database) context.warn_of_missing_database();
    return code;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::not_found) context.warn_of_missing_database();
    throw;
  }
}

int run(const std::vector<std::string>& words) {
  Output output;
  try {
    Invocation invocation = parse_command_line(words);
    int code = 0;
    if (invocation.command == nullptr) {
      output.write(invocation.text);
    } else {
      Context context(std::move(invocation.arguments), output);
      code = run_command(*invocation.command, context);
    }
    output.flush();
    return code;
  } catch (const Error& error) {
    output.flush();
    print_message(error.what());
    return exit_code(error.code());
  }
}

}  // namespace
}  // namespace shorty::cli

int main(int argc, char** argv) {
  try {
    shorty::cli::prepare_process();
    return shorty::cli::run({argv + 1, argv + argc});
  } catch (const shorty::cli::ClosedPipe&) {
    return 0;
  } catch (const std::exception& error) {
    shorty::cli::print_message(error.what());
    return shorty::cli::exit_code(shorty::ErrorCode::unavailable);
  }
}
