#include "shorty/store/sqlite/group_commit.h"

#include <utility>

namespace shorty {

void GroupCommit::write(const SqlDatabase::Work& work) {
  Writer self{.work = work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&self);
  self.wake.wait(lock, [&] { return self.done || !committing_; });
  if (!self.done) {
    committing_ = true;
    const std::vector<Writer*> group = std::exchange(waiting_, {});
    lock.unlock();
    commit(group);
    lock.lock();
    committing_ = false;
    for (Writer* writer : group) {
      writer->done = true;
      writer->wake.notify_one();
    }
    if (!waiting_.empty()) waiting_.front()->wake.notify_one();
  }
  if (self.failure) std::rethrow_exception(self.failure);
}

void GroupCommit::commit(const std::vector<Writer*>& group) {
  try {
    SqliteConnection& sql = connection_();
    sql.in_write_transaction([&] {
      if (group.size() == 1) return group.front()->work(sql);
      for (Writer* writer : group) {
        sql.execute("SAVEPOINT writer", {});
        try {
          writer->work(sql);
        } catch (...) {
          // A full disk or an I/O error ends the whole transaction.
          if (!sql.is_in_transaction()) throw;
          writer->failure = std::current_exception();
          sql.execute("ROLLBACK TO writer", {});
        }
        sql.execute("RELEASE writer", {});
      }
    });
  } catch (...) {
    // Even a writer's own refusal may rest on another's work, which is now undone.
    for (Writer* writer : group) writer->failure = std::current_exception();
  }
}

}  // namespace shorty
