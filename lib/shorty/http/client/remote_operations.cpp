#include "shorty/http/client/remote_operations.h"

#include <algorithm>
#include <utility>

#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/http/api/v1/endpoints.h"
#include "shorty/links/link_errors.h"
#include "shorty/service/ids/id_json.h"

namespace shorty {
namespace {

using Place = Endpoint::Place;

/// JSON cannot carry other bytes, and replacing them would change what the user typed.
void require_utf8(std::string_view name, const Json& value) {
  if (!is_utf8(value.text)) fail(ErrorCode::invalid, "{} is not UTF-8 text", name);
  for (const Json& item : value.children) require_utf8(name, item);
}

void fill_in_path(std::string& path, std::string_view name, const std::string& value) {
  if (value.empty() && name == "key") throw no_such_link(value);
  if (value.empty()) fail(ErrorCode::invalid, "the {} is empty", name);
  path.replace(path.find(name, path.find('{')) - 1, name.size() + 2, encode_component(value));
}

ApiCall call_for(const Endpoint& endpoint, const Members& request) {
  ApiCall call{.method = std::string(endpoint.method),
               .path = std::string(endpoint.pattern.substr(kApiPrefix.size())),
               .repeatable = !endpoint.is(Endpoint::once_only)};
  std::vector<std::string> query;
  Members body;
  for (const Member& member : request) {
    const Place place = endpoint.place_of(member);
    if (place == Place::header) call.idempotency_key = to_hex(random_bytes(16));
    const std::optional<Json> value = member.value();
    if (!value) continue;
    if (place == Place::path) fill_in_path(call.path, member.name, value->text);
    if (place == Place::body) {
      require_utf8(member.name, *value);
      body.push_back(member);
    }
    if (place != Place::query) continue;
    for (const Json& item :
         member.kind == Json::Kind::array ? value->children : std::vector{*value}) {
      query.push_back(fmt::format("{}={}", member.name, encode_component(item.text)));
    }
  }
  if (!query.empty()) call.path += '?' + join(query, "&");
  if (!endpoint.body_schema.empty()) call.body = write_members(body);
  return call;
}

/// A reply of the wrong shape is the server's fault, not the user's.
void read_reply(const Members& members, const Json& reply) {
  try {
    if (!members.empty()) read_members(members, reply, Reading::reply);
  } catch (const Error& error) {
    fail(ErrorCode::unavailable, "the server's reply is not shorty's ({}); check --server",
         error.what());
  }
}

}  // namespace

void RemoteOperations::carry_out(Operation& operation) {
  const Json reply = client_.call(call_for(endpoint_for(operation), operation.request_members()));
  read_reply(operation.reply_members(), reply);
}

std::vector<Created> RemoteOperations::create_links(std::span<const CreateLink> requests) {
  std::vector<Created> results;
  for (const CreateLink& request : requests) {
    try {
      results.emplace_back(run(request));
    } catch (const Error& error) {
      results.emplace_back(error);
    }
  }
  return results;
}

void RemoteOperations::issue_ids(const IdRequest& request, const IdSink& sink) {
  check_id_request(request);
  IdRequest part = request;
  for (std::int64_t left = request.count; left > 0; left -= part.count) {
    part.count = std::min(left, kMaxIdsPerRequest);
    const Json reply = client_.call(
        {.method = "POST", .path = "/ids", .body = to_json(part), .repeatable = !part.skip_to});
    std::vector<std::string> ids;
    read_reply({member("ids", ids)}, reply);
    if (std::cmp_not_equal(ids.size(), part.count)) {
      fail(ErrorCode::unavailable, "the server sent {} IDs for {}; check --server", ids.size(),
           part.count);
    }
    for (const std::string& id : ids) sink(escape_controls(id));
    part.skip_to.reset();
  }
}

}  // namespace shorty
