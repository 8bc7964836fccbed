#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "shorty/base/concurrency/shared_failure.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

/// Lets writers that arrive together share one transaction, and so one wait for the disk. One of
/// them runs the work of all; each one's work succeeds or fails alone. Thread-safe.
class GroupCommit {
 public:
  /// `connection` is called by one thread at a time.
  explicit GroupCommit(std::function<SqlWriter&()> connection)
      : connection_(std::move(connection)) {}

  /// Returns once `work` is committed. Throws what `work` or the commit threw.
  void write(const SqlDatabase::Work& work);

 private:
  struct Writer {
    const SqlDatabase::Work& work;
    SharedFailure failure{};
    bool done = false;
    std::condition_variable wake{};
  };

  /// False if the transaction could not even begin.
  bool commit(const std::vector<Writer*>& group);

  const std::function<SqlWriter&()> connection_;
  std::mutex mutex_;
  std::vector<Writer*> waiting_;
  bool committing_ = false;
};

}  // namespace shorty
