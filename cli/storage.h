#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cli/settings/settings.h"

namespace shorty {
class OtherProcesses;
class PostgresDatabase;
class SqliteDatabase;
class Store;
}  // namespace shorty

namespace shorty::cli {

enum class Workload { command, import, server };

/// The store that the `db` setting names, tuned for a kind of work. Nothing is opened until used.
class Storage {
 public:
  /// Throws Error(invalid) for a setting that is neither a file nor a PostgreSQL URL.
  Storage(const Settings& settings, Workload workload);
  ~Storage();

  Store& store() { return *store_; }

  /// One of these two is null.
  SqliteDatabase* sqlite() { return sqlite_.get(); }
  PostgresDatabase* postgres() { return postgres_.get(); }

  /// Whether it is a file that no other process has open, so that a long write holds nobody up.
  /// Not for a server.
  bool is_alone();

 private:
  std::unique_ptr<SqliteDatabase> sqlite_;
  std::unique_ptr<PostgresDatabase> postgres_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<OtherProcesses> others_;
};

/// Throws Error(invalid) unless it is one, naming `origin` and not the text, which may hold a
/// password.
void require_postgres_url(std::string_view text, std::string_view origin);

/// Runs `work` on an empty store that nothing outlives.
void lend_scratch_store(const std::function<void(Store&)>& work);

}  // namespace shorty::cli
