#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/settings/general_settings.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/postgres/postgres.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty::cli {
namespace {

int run_copy(Context& context) {
  const auto url = context.arguments().text("to");
  if (!url) fail(ErrorCode::invalid, "say where to copy to, with --to postgresql://USER@HOST/NAME");
  require_postgres_url(*url, "--to");
  SqliteDatabase* source = context.storage().sqlite();
  if (source == nullptr) {
    fail(ErrorCode::invalid, "copy reads a SQLite file, but {} names PostgreSQL; use --db FILE",
         context.settings().origin(setting::kDb));
  }
  if (!inspect_database_file(source->path()).has_content) throw no_database(source->path());
  source->read_without_upgrading();
  const auto destination = open_postgres({.url = *url, .origin = "--to"}, system_clock());
  const CopySummary summary = destination->copy_from(*source);
  if (summary.source_in_use) {
    print_message(fmt::format(
        "warning: a server seems to be using {}; what it writes from now on is not in the copy",
        quote_path(source->path())));
  }
  context.output().line(
      context.json()
          ? JsonWriter().integer("links", summary.links).integer("users", summary.users).finish()
          : fmt::format("copied to {}; links: {}, users: {}", quote(destination->name()),
                        summary.links, summary.users));
  return 0;
}

}  // namespace

Command copy_command() {
  return {
      .name = "copy",
      .summary = "Copy the whole SQLite database into an empty PostgreSQL one",
      .options = {{"to", "URL", "The postgresql:// URL; PGPASSWORD keeps its password out of ps"}},
      .examples = {"shorty copy --to postgresql://shorty@db.example/shorty"},
      .run = run_copy};
}

}  // namespace shorty::cli
