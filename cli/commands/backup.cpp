#include "shorty/store/sqlite/backup.h"

#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty::cli {
namespace {

std::array<char, PATH_MAX> partial_path{};

void remove_partial_and_stop(int signal_number) {
  unlink(partial_path.data());
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void remove_if_stopped(const std::string& path) {
  path.copy(partial_path.data(), partial_path.size() - 1);
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal_number, remove_partial_and_stop) == SIG_IGN) {
      std::signal(signal_number, SIG_IGN);  // As under nohup.
    }
  }
}

int run_backup(Context& context) {
  const SqliteDatabase* database = context.storage().sqlite();
  if (database == nullptr) {
    fail(ErrorCode::invalid,
         "backup copies SQLite files; for PostgreSQL, run 'pg_dump --format=custom --schema=shorty "
         "--extension=pg_trgm --extension=plpgsql --file=FILE URL'");
  }
  const std::string& file = context.arguments().operand();
  const BackupSummary summary = back_up(database->path(), file, system_clock(), remove_if_stopped);
  if (context.json()) {
    context.output().line(JsonWriter()
                              .string("file", file)
                              .integer("links", summary.links)
                              .integer("bytes", summary.bytes)
                              .finish());
  } else if (context.output().is_terminal()) {
    print_message(fmt::format("wrote {}; links: {}", quote_path(file), summary.links));
  }
  return 0;
}

}  // namespace

Command backup_command() {
  return {.name = "backup",
          .summary = "Copy the database, also while it is in use",
          .operand = "FILE",
          .examples = {"shorty backup /var/backups/shorty.db",
                       "shorty backup today.db && shorty --db today.db check"},
          .run = run_backup};
}

}  // namespace shorty::cli
