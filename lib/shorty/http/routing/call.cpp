#include "shorty/http/routing/call.h"

#include <httplib.h>

#include "shorty/base/text/text.h"

namespace shorty {

std::optional<std::string> Call::header(const std::string& name) const {
  if (!request.has_header(name)) return std::nullopt;
  return request.get_header_value(name);
}

Domains::Entry Call::domain() const {
  return site.service.rules().last_seen()->domains().of_visit(received.header("Host"));
}

Parameters Call::query() const {
  std::string_view target = request.target;
  take_until(target, '?');
  return Parameters(target);
}

Json Call::json() const {
  return parse_json(request.body.empty() ? "{}" : std::string_view(request.body));
}

}  // namespace shorty
