#include "shorty/store/sqlite/check.h"

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/postgres/postgres.h"
#include "shorty/store/sqlite/database_file.h"

namespace shorty::cli {
namespace {

int print_engine(Context& context) {
  const SqliteDatabase* file = context.storage().sqlite();
  std::string_view engine = "postgresql";
  if (file != nullptr) engine = inspect_database_file(file->path()).has_content ? "sqlite" : "none";
  context.output().line(context.json() ? JsonWriter().string("engine", engine).finish()
                                       : std::string(engine));
  return 0;
}

int run_check(Context& context) {
  if (context.arguments().has("engine")) return print_engine(context);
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
         quote_path(file != nullptr ? file->path() : server->name()));
  }
  return 0;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Verify the database or a backup, and say what is wrong",
          .options = {{"engine", "", "Only print sqlite, postgresql or none, without connecting"}},
          .examples = {"shorty check", "shorty --db /var/backups/shorty.db check"},
          .run = run_check};
}

}  // namespace shorty::cli
