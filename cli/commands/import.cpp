#include "shorty/transfer/import/import.h"

#include "cli/commands/commands.h"
#include "cli/io/inputs.h"
#include "cli/io/progress_bar.h"
#include "cli/io/report_file.h"
#include "cli/settings/environment.h"
#include "shorty/accounts/accounts.h"
#include "shorty/http/client/remote_transfer.h"
#include "shorty/transfer/import/import_messages.h"

namespace shorty::cli {
namespace {

class Reporter final : public ImportListener {
 public:
  explicit Reporter(Context& context) : errors_(context, Gaps::dropped) {
    if (const auto path = context.arguments().text("report"))
      file_.emplace(*path, context.arguments().operand());
  }

  void placed(const RowResult& row) override {
    if (file_) file_->add(row);
  }

  void finish(bool taken_back) {
    if (file_) file_->write(taken_back);
  }

  void rejected(std::int64_t line, const Error& error) override {
    bar_.clear();
    errors_.report("line", line, error);
  }

  void warn(std::string_view message) override {
    bar_.clear();
    print_message(fmt::format("warning: {}", message));
  }

  void progress(double share, const ImportSummary& so_far) override {
    bar_.show(share, fmt::format("{} rows", so_far.rows()));
  }

  // The store may log that it has made its file.
  void starts_writing() override { bar_.clear(); }

  [[nodiscard]] int exit_code() const { return errors_.exit_code(); }

 private:
  InputErrors errors_;
  ProgressBar bar_;
  std::optional<ReportFile> file_;
};

ImportOptions read_import_options(const Arguments& arguments) {
  ImportOptions options;
  options.user = arguments.text("user").value_or("");
  options.tags = arguments.list("tag");
  options.update = arguments.has("update");
  options.utm_columns = arguments.has("utm-columns");
  options.lists_rows = arguments.has("report");
  options.domain = arguments.text("domain").value_or("");
  options.sheet = arguments.text("sheet").value_or("");
  options.encoding = arguments.text("encoding").value_or("");
  options.strict = arguments.has("strict");
  options.dry_run = arguments.has("dry-run");
  if (const auto zone = arguments.text("timezone")) options.zone.emplace(*zone);
  if (const auto order = arguments.text("date-order")) options.date_order = read_date_order(*order);
  return options;
}

ImportSummary import_into_database(Context& context, const ByteSource& source,
                                   ImportOptions options, Reporter& reporter) {
  Service& service = context.service(Workload::import);
  options.caller = {login_name(), Role::admin};
  if (!context.arguments().has("user")) options.user = options.caller.user;
  options.is_alone = [&] { return context.storage().is_alone(); };
  ImportSummary summary;
  lend_scratch_store(
      [&](Store& scratch) { summary = import_links(service, scratch, source, options, reporter); });
  return summary;
}

int run_import(Context& context) {
  const ImportOptions options = read_import_options(context.arguments());
  const FileSource source(context.arguments().operand());
  // Before the database is opened, since looking at the report's file could drop locks on that.
  Reporter reporter(context);
  const ImportSummary summary = context.is_remote()
                                    ? import_remotely(context.client(), source, options, reporter)
                                    : import_into_database(context, source, options, reporter);
  if (options.dry_run) {
    reporter.warn("this was a dry run, so nothing was written");
  } else if (options.strict && summary.rejected > 0) {
    reporter.warn("nothing was imported, because of --strict");
  }
  const std::string updated = options.update ? fmt::format(", {} updated", summary.updated) : "";
  context.output().line(context.json() ? summary_json(summary, options.update)
                                       : fmt::format("{} imported, {} unchanged, {} rejected{}",
                                                     summary.imported, summary.unchanged,
                                                     summary.rejected, updated));
  reporter.finish(options.strict && summary.rejected > 0);
  return reporter.exit_code();
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Add the links from another shortener's export, a spreadsheet or a list",
      .operand = "FILE",
      .options =
          {{"dry-run", "", "Report what would happen, and write nothing"},
           {"strict", "", "Import nothing unless every row is good"},
           {"update", "", "Change existing links to match their rows"},
           {.name = "tag", .value = "TAG", .help = "Give every link this tag", .repeatable = true},
           {"utm-columns", "", "Put columns such as utm_source into the targets"},
           {"report", "FILE", "Write each row's result and short URL there, as CSV"},
           {"sheet", "NAME", "Read this sheet of a workbook (the first with links)"},
           {"encoding", "E", "The file's encoding, such as windows-1251 (detected)"},
           {"timezone", "ZONE", "The time zone of the times that have none (UTC)"},
           {"date-order", "dmy|mdy", "How to read 01/02/2024, if the file does not show"},
           {"domain", "DOMAIN", "Import only the links whose short URLs are on this domain"},
           {"user", "NAME", "Who owns the links whose rows name no owner (you)"}},
      .examples = {"shorty import bitly.csv --dry-run",
                   "shorty import spring.csv --utm-columns --tag spring --report urls.csv",
                   "gunzip -c links.jsonl.gz | shorty import - --strict"},
      .run = run_import};
}

}  // namespace shorty::cli
