#pragma once

#include <climits>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

namespace shorty {

/// Writes lines from a thread of its own, so that no caller waits for a pipe or a disk. A line is
/// written whole, or else dropped and counted. Thread-safe.
///
/// spdlog's asynchronous logger does not do this: it joins a stuck thread at exit, and leaves half
/// a line on a full disk.
class LineWriter {
 public:
  /// A pipe takes this much in one piece or not at all.
  static constexpr std::size_t kMaxLineBytes = PIPE_BUF;

  /// Is told the cause when lines start to be dropped, once for each outage.
  using OutageHandler = std::function<void(const std::string& cause)>;

  /// Takes over `descriptor`, as `switch_to` does.
  explicit LineWriter(int descriptor, OutageHandler on_outage = {});
  /// Gives the waiting lines a moment, and leaves them behind if they cannot be written.
  ~LineWriter();
  LineWriter(const LineWriter&) = delete;
  LineWriter& operator=(const LineWriter&) = delete;

  /// `line` has one line end, at its end, and at most kMaxLineBytes.
  void add(std::string_view line);

  void switch_to(int descriptor);

  [[nodiscard]] std::int64_t dropped() const;

 private:
  class Queue;

  /// Shared with the thread, which outlives this object if it is stuck.
  std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

}  // namespace shorty
