#include "shorty/transfer/import/import.h"

#include <cstdlib>
#include <ctime>

#include "cli/commands/commands.h"
#include "cli/io/inputs.h"
#include "cli/io/progress_bar.h"
#include "cli/link_options.h"
#include "cli/settings/environment.h"
#include "shorty/accounts/accounts.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/store/sql/sql_store.h"
#include "shorty/store/sqlite/other_processes.h"
#include "shorty/store/sqlite/scratch_database.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty::cli {
namespace {

class Reporter final : public ImportListener {
 public:
  explicit Reporter(Context& context) : errors_(context, Gaps::dropped) {}

  void rejected(std::int64_t line, const Error& error) override {
    bar_.clear();
    errors_.report("line", line, error);
  }

  void warn(std::string_view message) override {
    bar_.clear();
    print_message(fmt::format("warning: {}", message));
  }

  void progress(double share, const ImportSummary& so_far) override {
    bar_.show(share, fmt::format("{} rows", so_far.imported + so_far.unchanged + so_far.rejected));
  }

  // The store may log that it has made its file.
  void starts_writing() override { bar_.clear(); }

  [[nodiscard]] int exit_code() const { return errors_.exit_code(); }

 private:
  InputErrors errors_;
  ProgressBar bar_;
};

/// The C library takes a name that it does not know for UTC.
bool is_zone_name(const std::string& name) {
  try {
    const FileSource rules(variable("TZDIR").value_or("/usr/share/zoneinfo") + '/' + name);
    return rules.read(0, 4) == "TZif";
  } catch (const Error&) {
    return false;
  }
}

void read_timezone(const std::string& name, ImportOptions& options) {
  const auto offset_ms = read_offset_ms(name);
  options.zone = offset_ms ? Zone::utc : Zone::local;
  options.offset_ms = offset_ms.value_or(0);
  if (offset_ms || name == "local") return;
  if (contains(name, "..") || !is_zone_name(name)) {
    fail(ErrorCode::invalid,
         "--timezone must be a name like Europe/Zurich, an offset like +02:00, or local, not {}",
         quote(name));
  }
  setenv("TZ", name.c_str(), 1);
  tzset();
}

ImportOptions read_import_options(const Arguments& arguments) {
  ImportOptions options;
  options.user = arguments.text("user").value_or(login_name());
  options.actor = login_name();
  options.domain = arguments.text("domain").value_or("");
  options.encoding = arguments.text("encoding").value_or("");
  options.strict = arguments.has("strict");
  options.dry_run = arguments.has("dry-run");
  if (const auto zone = arguments.text("timezone")) read_timezone(*zone, options);
  if (const auto order = arguments.text("date-order")) {
    if (*order != "dmy" && *order != "mdy") {
      fail(ErrorCode::invalid, "--date-order must be dmy or mdy, not {}", quote(*order));
    }
    options.date_order = *order == "dmy" ? DateOrder::day_first : DateOrder::month_first;
  }
  return options;
}

int run_import(Context& context) {
  ImportOptions options = read_import_options(context.arguments());
  Service& service = context.service(Workload::import);
  if (const SqliteDatabase* database = context.storage().sqlite()) {
    options.is_alone = [others = OtherProcesses(database->path())]() mutable {
      return !others.may_be_there();
    };
  }
  const FileSource source(context.arguments().operand());
  ScratchDatabase scratch_database(service.clock());
  SqlStore scratch(scratch_database);
  Reporter reporter(context);
  const auto has_user = [&] {
    bool found = false;
    service.store().read([&](Tables& tables) {
      found = tables.accounts.user(accept_user_name(options.user)).has_value();
    });
    return found;
  };
  const bool names_new_user = options.user != options.actor && !has_user();
  const ImportSummary summary = import_links(service, scratch, source, options, reporter);
  if (names_new_user && has_user()) reporter.warn(new_user_warning(options.user));
  if (options.dry_run) {
    reporter.warn("this was a dry run, so nothing was written");
  } else if (options.strict && summary.rejected > 0) {
    reporter.warn("nothing was imported, because of --strict");
  }
  context.output().line(context.json()
                            ? JsonWriter()
                                  .integer("imported", summary.imported)
                                  .integer("unchanged", summary.unchanged)
                                  .integer("rejected", summary.rejected)
                                  .finish()
                            : fmt::format("{} imported, {} unchanged, {} rejected",
                                          summary.imported, summary.unchanged, summary.rejected));
  return reporter.exit_code();
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Add the links from another shortener's export, a spreadsheet or a list",
      .operand = "FILE",
      .options = {{"dry-run", "", "Report what would happen, and write nothing"},
                  {"strict", "", "Import nothing unless every row is good"},
                  {"encoding", "E", "The file's encoding, such as windows-1251 (detected)"},
                  {"timezone", "ZONE", "The zone of times that name none (UTC)"},
                  {"date-order", "dmy|mdy", "How to read 01/02/2024, if the file does not show"},
                  {"domain", "DOMAIN", "Take only this short domain's links"},
                  {"user", "NAME", "The owner of rows that name none (you)"}},
      .examples = {"shorty import bitly.csv --dry-run",
                   "shorty import yourls.tsv --timezone Europe/Zurich --user dana",
                   "gunzip -c links.jsonl.gz | shorty import - --strict"},
      .run = run_import};
}

}  // namespace shorty::cli
