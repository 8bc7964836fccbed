#include <memory>

#include "shorty/base/text/escape.h"
#include "shorty/http/routing/routes.h"
#include "shorty/http/routing/spooled_upload.h"
#include "shorty/service/accounts/authorize.h"
#include "shorty/transfer/export/export.h"
#include "shorty/transfer/import/import_messages.h"

namespace shorty {
namespace {

/// A reply's body, which is gathered in a temporary file, so that no slow client holds the store.
class SpooledReply {
 public:
  explicit SpooledReply(const Call& call) : call_(call) {}

  void give_up_if_stopping() const {
    if (call_.site.stopping) fail(ErrorCode::unavailable, "the server is stopping; run this again");
  }

  void append(std::string_view text) {
    give_up_if_stopping();
    newest_ += text;
    if (newest_.size() >= kPieceBytes) file_->append(std::exchange(newest_, {}));
  }

  void send(Response& response, const std::string& content_type) {
    set_status(response, 200);
    if (file_->size() == 0) return set_body(response, content_type, std::move(newest_));
    file_->append(newest_);
    set_header(response, "Content-Type", content_type);
    set_header(response, "Content-Length", std::to_string(file_->size()));
    if (call_.received.method == "HEAD") return;
    call_.exchange.follow_with(
        [file = file_, sent = std::uint64_t{0}](std::string& output) mutable {
          output += file->read(sent, kPieceBytes);
          return (sent += kPieceBytes) < file->size();
        });
  }

 private:
  static constexpr std::size_t kPieceBytes = 65'536;

  const Call& call_;
  const std::shared_ptr<FileSource> file_ = std::make_shared<FileSource>();
  std::string newest_;
};

/// One JSON object with a line for each message, so that a client need not hold them all.
class ImportReply final : public MessageWriter {
 public:
  explicit ImportReply(const Call& call) : body_(call) { body_.append("{\"messages\":[\n"); }

  void progress(double /*share*/, const ImportSummary& /*so_far*/) override {
    body_.give_up_if_stopping();
  }

  void send(Response& response, const ImportSummary& summary) {
    body_.append("]," + summary_json(summary, true).substr(1) + '\n');
    body_.send(response, "application/json");
  }

 private:
  void write(const std::string& message) override {
    body_.append(fmt::format("{}{}\n", std::exchange(separator_, ","), message));
  }

  SpooledReply body_;
  std::string_view separator_;
};

bool is_switched_on(const Parameters& query, std::string_view name) {
  const std::string value = query.get(name).value_or("false");
  if (value != "true" && value != "false") {
    fail(ErrorCode::invalid, "{} must be true or false, not {}", name, quote(value));
  }
  return value == "true";
}

ImportOptions import_options_of(const Call& call) {
  const Parameters query = call.query();
  query.allow_only({"dryRun", "strict", "update", "tag", "utmColumns", "report", "encoding",
                    "sheet", "timezone", "dateOrder", "domain", "userId"});
  ImportOptions options;
  options.caller = call.caller;
  options.user = accept_owner(call.caller, query.get("userId").value_or(call.caller.user));
  options.is_members = call.caller.role == Role::member;
  options.dry_run = is_switched_on(query, "dryRun");
  options.strict = is_switched_on(query, "strict");
  if (options.strict)
    call.caller.refuse_member("import strictly, which holds up all other writers");
  options.update = is_switched_on(query, "update");
  options.utm_columns = is_switched_on(query, "utmColumns");
  options.lists_rows = is_switched_on(query, "report");
  options.tags = query.all("tag");
  options.sheet = query.get("sheet").value_or("");
  options.encoding = query.get("encoding").value_or("");
  options.domain = query.get("domain").value_or("");
  if (const auto order = query.get("dateOrder")) options.date_order = read_date_order(*order);
  if (const auto zone = query.get("timezone")) options.zone.emplace(*zone);
  return options;
}

void import_upload(const Call& call, Response& response) {
  const ImportOptions options = import_options_of(call);
  const ByteSource& file = dynamic_cast<const SpooledUpload&>(*call.received.upload).whole();
  if (call.header("Content-Type").value_or("").starts_with("multipart/")) {
    fail(ErrorCode::invalid, "send the file as the body itself, as curl --data-binary @FILE does");
  }
  ImportReply reply(call);
  call.site.lend_scratch_store([&](Store& scratch) {
    reply.send(response, import_links(call.site.service, scratch, file, options, reply));
  });
}

void send_export(const Call& call, Response& response) {
  const Parameters query = call.query();
  query.allow_only({"format"});
  const ExportFormat format = read_export_format(query.get("format").value_or("jsonl"));
  SpooledReply reply(call);
  Service& service = call.site.service;
  export_links(service.store(), service.rules(), format, visible_owner(call.caller),
               [&](std::string_view text) { reply.append(text); });
  const bool is_csv = format == ExportFormat::csv;
  set_header(response, "Content-Disposition",
             fmt::format("attachment; filename=links.{}", is_csv ? "csv" : "jsonl"));
  reply.send(response, is_csv ? "text/csv; charset=utf-8" : "application/x-ndjson");
}

}  // namespace

Routes transfer_routes() {
  return {{"POST", "/api/v1/import", Access::caller, Lane::bulk, import_upload},
          {"GET", "/api/v1/export", Access::caller, Lane::bulk, send_export}};
}

}  // namespace shorty
