#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "shorty/transfer/import/import_messages.h"

namespace shorty {

/// Keeps what an import reports until a listener has time for it, so that work which holds the
/// write lock never waits for a pager or a paused terminal. Messages overflow to a temporary file.
class ReportBacklog final : public MessageWriter {
 public:
  explicit ReportBacklog(ImportListener& listener) : listener_(listener) {}

  /// Runs `work`, which reports here, on another thread, and tells the listener on this one.
  /// Returns, or throws what `work` did, once the listener has heard everything.
  void relay_during(const std::function<void()>& work);
  /// Tells the listener what has been reported so far.
  void relay();

  /// Only the latest is kept.
  void progress(double share, const ImportSummary& so_far) override;

 private:
  struct Progress {
    double share = 0;
    ImportSummary so_far;
  };

  void write(const std::string& message) override;
  std::optional<std::string> pop();

  ImportListener& listener_;
  std::mutex mutex_;
  Spool messages_;
  std::optional<Progress> progress_;
};

}  // namespace shorty
