#include "shorty/service/ids/id_scan.h"

#include "shorty/base/error.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/ids/decoding/log_decoder.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/ids/id_json.h"

namespace shorty {

std::string answer_scan_request(const Json& request, DecodeOptions options, UnixMs now) {
  JsonFields fields(request);
  const std::optional<std::string> text = fields.string("text");
  options.layout = fields.string("layout");
  if (const auto epoch = fields.string_or_number("epoch")) options.epoch = parse_epoch(*epoch);
  options.tick = fields.string_or_number("tick");
  options.shard_by = fields.string("shardBy");
  const IdParts parts = fields.boolean("bits").value_or(false) ? IdParts::listed : IdParts::omitted;
  const bool annotates = fields.boolean("annotate").value_or(false);
  fields.refuse_others();
  if (!text) throw Error(ErrorCode::invalid, "give the text to scan", "text");

  const IdDecoder decoder(options);
  std::vector<std::string> results;
  std::string copy;
  LogDecoder log(
      decoder, [&](std::string_view piece) { copy += piece; },
      [&](const DecodedId& decoded, std::int64_t line) {
        if (std::ssize(results) == kMaxIdsPerRequest) {
          fail(ErrorCode::invalid, "the text is over the limit of {} results in one request",
               kMaxIdsPerRequest);
        }
        JsonWriter json;
        write_members(json, decoded, parts);
        results.push_back(json.integer("line", line).finish());
        if (annotates) copy += annotation(decoded, decoded.time_text());
      });
  log.add(*text, now);
  log.finish(now);
  JsonWriter reply;
  reply.array("ids", results, [](const std::string& result) { return result; });
  if (annotates) reply.string("text", copy);
  return reply.finish();
}

}  // namespace shorty
