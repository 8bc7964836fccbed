#include "shorty/transfer/import/import_messages.h"

#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"

namespace shorty {

void MessageWriter::rejected(std::int64_t line, const Error& error) {
  write(JsonWriter()
            .integer("line", line)
            .string("code", code_name(error.code()))
            .string("detail", error.what())
            .finish());
}

void MessageWriter::warn(std::string_view message) {
  write(JsonWriter().string("warning", message).finish());
}

void MessageWriter::placed(const RowResult& row) {
  write(JsonWriter()
            .integer("line", row.line)
            .string("result", row.result)
            .string("shortURL", row.short_url)
            .string("longURL", row.target)
            .string("detail", row.message)
            .finish());
}

void replay_message(std::string_view message, ImportListener& listener) {
  const Json json = parse_json(message);
  JsonFields fields(json);
  const auto text = [&](std::string_view name) { return fields.string(name).value_or(""); };
  const std::int64_t line = fields.integer("line").value_or(0);
  if (const auto code = code_named(text("code"))) {
    listener.rejected(line, Error(*code, text("detail")));
  } else if (const auto result = fields.string("result")) {
    listener.placed({line, *result, text("shortURL"), text("longURL"), text("detail")});
  } else {
    listener.warn(text("warning"));
  }
}

std::string summary_json(const ImportSummary& summary, bool is_update) {
  JsonWriter json;
  json.integer("imported", summary.imported)
      .integer("unchanged", summary.unchanged)
      .integer("rejected", summary.rejected);
  if (is_update) json.integer("updated", summary.updated);
  return json.finish();
}

}  // namespace shorty
