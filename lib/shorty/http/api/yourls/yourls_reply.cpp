#include "shorty/http/api/yourls/yourls_reply.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/unicode.h"
#include "shorty/http/routing/replies.h"

namespace shorty {
namespace {

/// XML has no way to write most control characters, so they become U+FFFD.
std::string xml_text(std::string_view text) {
  std::string allowed;
  while (!text.empty()) {
    const std::string_view from_here = text;
    const char32_t c = take_code_point(text);
    const bool fits = c == '\t' || c == '\n' ||
                      !(is_control(c) || c == 0xFFFE || c == 0xFFFF || c == kInvalidCodePoint);
    allowed += fits ? from_here.substr(0, from_here.size() - text.size()) : "\uFFFD";
  }
  return escape_markup(allowed);
}

}  // namespace

YourlsFields& YourlsFields::element(std::string_view name, std::string_view content) {
  xml_ += fmt::format("<{0}>{1}</{0}>", name, content);
  return *this;
}

YourlsFields& YourlsFields::text(std::string_view name, std::string_view value) {
  json_.string(name, value);
  return element(name, xml_text(value));
}

YourlsFields& YourlsFields::number(std::string_view name, std::int64_t value) {
  json_.integer(name, value);
  return element(name, std::to_string(value));
}

YourlsFields& YourlsFields::group(std::string_view name, const YourlsFields& fields) {
  json_.raw(name, fields.json());
  return element(name, fields.xml());
}

void send_yourls_reply(Response& response, const YourlsReply& reply, YourlsFormat format) {
  if (format == YourlsFormat::json) return send_json(response, reply.status, reply.fields.json());
  set_status(response, reply.status);
  if (format == YourlsFormat::simple) {
    return set_body(response, "text/plain; charset=utf-8", reply.simple);
  }
  set_body(response, "application/xml; charset=utf-8",
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root>" + reply.fields.xml() + "</root>");
}

}  // namespace shorty
