#pragma once

#include <optional>

#include "shorty/store/sqlite/schema.h"

namespace shorty {

/// An empty database that nothing outlives, in bounded memory. For one thread.
class ScratchDatabase final : public SqlDatabase {
 public:
  explicit ScratchDatabase(Clock& clock) : patience_{clock, 0} {}

  void read(const Work& work) override { work(connection()); }

  void write(WriteScope /*scope*/, const Work& work) override {
    SqliteConnection& sql = connection();
    sql.in_write_transaction([&] { work(sql); });
  }

 private:
  SqliteConnection& connection() {
    if (connection_) return *connection_;
    connection_.emplace("a temporary file", SqliteConnection::Mode::temporary, patience_);
    connection_->run_script("PRAGMA cache_size = -65536");
    migrate(*connection_, patience_.clock.now());
    return *connection_;
  }

  LockPatience patience_;
  std::optional<SqliteConnection> connection_;
};

}  // namespace shorty
