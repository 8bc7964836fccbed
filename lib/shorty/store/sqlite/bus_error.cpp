#include "shorty/store/sqlite/bus_error.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <tuple>

#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

constexpr int kUnavailableExitCode = 5;

std::array<char, 8192> message{};
std::size_t message_size = 0;

void on_bus_error(int signal_number, siginfo_t* cause, void* /*context*/) {
  if (cause->si_code == BUS_ADRERR) {
    std::ignore = write(STDERR_FILENO, message.data(), message_size);
    std::_Exit(kUnavailableExitCode);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

}  // namespace

void explain_bus_errors(const std::string& index_path) {
  static std::once_flag once;
  std::call_once(once, [&] {
    message_size = fmt::format(
                       "shorty: {} was truncated while in use, or the database was, or its disk "
                       "fails; run 'shorty check' before restarting\n",
                       quote_path(index_path))
                       .copy(message.data(), message.size());
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, nullptr);
  });
}

}  // namespace shorty
