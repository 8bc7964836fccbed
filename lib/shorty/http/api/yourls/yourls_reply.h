#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shorty/base/json/json_writer.h"
#include "shorty/http/routing/httplib_adapter.h"

namespace shorty {

enum class YourlsFormat { xml, json, simple };

/// The fields of a YOURLS reply, kept as both JSON and XML until one is chosen.
class YourlsFields {
 public:
  YourlsFields& text(std::string_view name, std::string_view value);
  YourlsFields& number(std::string_view name, std::int64_t value);
  YourlsFields& group(std::string_view name, const YourlsFields& fields);

  [[nodiscard]] std::string json() const { return JsonWriter(json_).finish(); }
  [[nodiscard]] const std::string& xml() const { return xml_; }

 private:
  YourlsFields& element(std::string_view name, std::string_view content);

  JsonWriter json_;
  std::string xml_;
};

struct YourlsReply {
  int status = 200;
  YourlsFields fields;
  /// The whole body in the format `simple`.
  std::string simple;
};

void send_yourls_reply(Response& response, const YourlsReply& reply, YourlsFormat format);

}  // namespace shorty
