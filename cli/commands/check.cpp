#include "shorty/store/sqlite/check.h"

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/postgres/postgres.h"

namespace shorty::cli {
namespace {

int run(Context& context) {
  SqliteDatabase* file = context.storage().sqlite();
  PostgresDatabase* server = context.storage().postgres();
  const CheckReport report =
      file != nullptr ? check_database(*file, system_clock()) : server->check();
  const bool sound = report.problems.empty();
  if (context.json()) {
    context.output().line(JsonWriter()
                              .boolean("ok", sound)
                              .integer("links", report.links)
                              .strings("problems", report.problems)
                              .finish());
  } else if (sound) {
    context.output().line(fmt::format("ok: {} link{}", report.links, report.links == 1 ? "" : "s"));
  } else {
    for (const std::string& problem : report.problems) context.output().line(problem);
  }
  if (!sound) {
    fail(ErrorCode::unavailable, "the database {} is damaged; restore a backup",
         quote(file != nullptr ? file->path() : server->name()));
  }
  return 0;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Verify the database or a backup, and say what is wrong",
          .examples = {"shorty check", "shorty --db /var/backups/shorty.db check"},
          .run = run};
}

}  // namespace shorty::cli
