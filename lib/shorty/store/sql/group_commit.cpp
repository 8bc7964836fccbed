#include "shorty/store/sql/group_commit.h"

#include <utility>

namespace shorty {

void GroupCommit::write(const SqlDatabase::Work& work) {
  Writer self{.work = work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&self);
  self.wake.wait(lock, [&] { return self.done || !committing_; });
  if (!self.done) {
    committing_ = true;
    std::vector<Writer*> group = std::exchange(waiting_, {});
    lock.unlock();
    const bool began = commit(group);
    lock.lock();
    if (!began) {
      // Those who arrived meanwhile have waited for the same lock, and must not start over.
      for (Writer* writer : std::exchange(waiting_, {})) {
        writer->failure = self.failure;
        group.push_back(writer);
      }
    }
    committing_ = false;
    for (Writer* writer : group) {
      writer->done = true;
      writer->wake.notify_one();
    }
    if (!waiting_.empty()) waiting_.front()->wake.notify_one();
  }
  self.failure.throw_if_any();
}

bool GroupCommit::commit(const std::vector<Writer*>& group) {
  bool began = false;
  try {
    SqlWriter& sql = connection_();
    sql.in_write_transaction([&] {
      began = true;
      if (group.size() == 1) return group.front()->work(sql);
      for (Writer* writer : group) {
        sql.send("SAVEPOINT writer", {});
        try {
          writer->work(sql);
          sql.execute("RELEASE writer", {});
        } catch (...) {
          // A full disk, an I/O error or a lost connection ends the whole transaction.
          if (!sql.is_in_transaction()) throw;
          writer->failure = SharedFailure::current();
          sql.execute("ROLLBACK TO writer", {});
          sql.send("RELEASE writer", {});
        }
      }
    });
  } catch (...) {
    // Even a writer's own refusal may rest on another's work, which is now undone.
    for (Writer* writer : group) writer->failure = SharedFailure::current();
  }
  return began;
}

}  // namespace shorty
