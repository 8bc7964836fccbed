#include "cli/storage.h"

#include "cli/settings/environment.h"
#include "cli/settings/general_settings.h"
#include "shorty/base/text/text.h"
#include "shorty/store/postgres/postgres.h"
#include "shorty/store/sql/sql_store.h"
#include "shorty/store/sqlite/other_processes.h"
#include "shorty/store/sqlite/scratch_database.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty::cli {
namespace {

std::string database_path(const Settings& settings) {
  if (const auto db = settings.get(setting::kDb)) return db->as_path;
  const auto folder = xdg_folder("XDG_DATA_HOME", ".local/share");
  if (!folder)
    fail(ErrorCode::invalid, "there is no home folder for the database; name one with --db");
  return *folder + "/shorty/shorty.db";
}

/// A mistyped URL, or libpq's other notation, would otherwise become the name of a new file,
/// password and all.
bool names_a_server(std::string_view text) {
  return contains(text, "://") || text.starts_with("postgresql:") ||
         text.starts_with("postgres:") || text.starts_with("host=") || contains(text, "dbname=") ||
         contains(text, "password=");
}

bool is_postgres_url(std::string_view text) {
  return text.starts_with("postgresql://") || text.starts_with("postgres://");
}

}  // namespace

void require_postgres_url(std::string_view text, std::string_view origin) {
  if (is_postgres_url(text)) return;
  fail(ErrorCode::invalid, "{} must be a URL like postgresql://USER@HOST/NAME", origin);
}

Storage::Storage(const Settings& settings, Workload workload) {
  const bool serves = workload == Workload::server;
  const auto db = settings.get(setting::kDb);
  const std::string text = db ? db->as_written : "";
  if (is_postgres_url(text)) {
    using Use = PostgresSettings::Use;
    postgres_ = open_postgres(
        {text, settings.origin(setting::kDb), serves ? Use::server : Use::command, {}},
        system_clock());
    store_ = std::make_unique<SqlStore>(*postgres_);
    return;
  }
  if (names_a_server(text)) {
    fail(ErrorCode::invalid, "{} must be a SQLite file or a URL like postgresql://USER@HOST/NAME",
         settings.origin(setting::kDb));
  }
  const SqliteTuning tuning{.small_cache = serves, .short_log = workload != Workload::command};
  sqlite_ = std::make_unique<SqliteDatabase>(database_path(settings), system_clock(), tuning);
  store_ = std::make_unique<SqlStore>(*sqlite_);
}

Storage::~Storage() = default;

bool Storage::is_alone() {
  if (!sqlite_) return false;
  if (!others_) others_ = std::make_unique<OtherProcesses>(sqlite_->path());
  return !others_->may_be_there();
}

void lend_scratch_store(const std::function<void(Store&)>& work) {
  ScratchDatabase database(system_clock());
  SqlStore store(database);
  work(store);
}

}  // namespace shorty::cli
