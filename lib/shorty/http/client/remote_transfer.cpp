#include "shorty/http/client/remote_transfer.h"

#include "shorty/base/json/json_fields.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/transport/request.h"
#include "shorty/transfer/import/import_messages.h"
#include "shorty/transfer/sources/text_window.h"

namespace shorty {
namespace {

std::string import_query(const ImportOptions& options) {
  std::vector<std::string> parameters;
  const auto add = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) parameters.push_back(fmt::format("{}={}", name, encode_component(value)));
  };
  for (const auto& [name, is_on] :
       {std::pair("dryRun", options.dry_run), std::pair("strict", options.strict),
        std::pair("update", options.update), std::pair("utmColumns", options.utm_columns),
        std::pair("report", options.lists_rows)}) {
    add(name, is_on ? "true" : "");
  }
  for (const std::string& tag : options.tags) add("tag", tag);
  add("userId", options.user);
  add("sheet", options.sheet);
  add("encoding", options.encoding);
  add("domain", options.domain);
  if (options.zone) add("timezone", options.zone->portable_name());
  if (options.date_order)
    add("dateOrder", options.date_order == DateOrder::day_first ? "dmy" : "mdy");
  return join(parameters, "&");
}

}  // namespace

ImportSummary import_remotely(ApiClient& client, const ByteSource& source,
                              const ImportOptions& options, ImportListener& listener) {
  if (source.size() > kMaxUploadBytes) {
    fail(ErrorCode::invalid,
         "the file is over a server's limit of 256 MiB; split it, or import it with --db");
  }
  // It is kept first, so that a pager on this side does not make the server give up.
  FileSource reply;
  client.stream("/import?" + import_query(options), &source,
                [&](std::string_view piece) { reply.append(piece); });
  TextWindow lines(reply, "");
  try {
    for (lines.skip_line(); !lines.ahead().starts_with(']'); lines.skip_line()) {
      const std::string_view line = lines.ahead().substr(0, line_size(lines.ahead()));
      replay_message(line.substr(line.starts_with(',') ? 1 : 0), listener);
    }
    const Json counts = parse_json("{\"messages\":[" + std::string(lines.ahead()));
    JsonFields fields(counts);
    const auto count = [&](std::string_view name) { return fields.integer(name).value_or(0); };
    return {count("imported"), count("unchanged"), count("rejected"), count("updated")};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid) throw;
    fail(ErrorCode::unavailable, "the server did not answer as shorty does; check --server");
  }
}

void export_remotely(ApiClient& client, ExportFormat format,
                     const std::function<void(std::string_view)>& write) {
  client.stream(format == ExportFormat::csv ? "/export?format=csv" : "/export", nullptr, write);
}

}  // namespace shorty
