#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/routing/routes.h"
#include "shorty/qr/qr_code.h"
#include "shorty/web/assets.h"
#include "shorty/web/pages.h"

namespace shorty {
namespace {

/// Empty for a file that is not served as an asset.
std::string content_type(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  if (name.ends_with(".ico")) return "image/x-icon";
  return {};
}

void send_asset(const Call& call, std::string_view name, Response& response) {
  const auto content = find_asset(name);
  const std::string type = content_type(name);
  if (!content || type.empty()) fail(ErrorCode::not_found, "there is no asset {}", quote(name));
  // Browsers ask each time, so that an upgrade never mixes old modules with new.
  const std::string tag = '"' + to_hex(sha256(*content).substr(0, 12)) + '"';
  set_header(response, "ETag", tag);
  set_header(response, "Cache-Control", "no-cache");
  if (contains(call.header("If-None-Match").value_or(""), tag)) return set_status(response, 304);
  set_status(response, 200);
  set_body(response, type, std::string(*content));
}

void home(const Call& call, Response& response) {
  send_page(response, 200, home_page(call.domain().base_url.path()));
}

void root(const Call& call, Response& response) {
  const std::string url = call.domain().home;
  if (url.empty()) return home(call, response);
  set_status(response, 302);
  set_header(response, "Location", url);
}

void asset(const Call& call, Response& response) {
  send_asset(call, call.parameter("file"), response);
}

void favicon(const Call& call, Response& response) { send_asset(call, "favicon.ico", response); }

QrCode qr_code(const Call& call) {
  const ShowLink request{{call.parameter("key"), call.query().get("domain").value_or("")}};
  return QrCode(call.session().run(request).short_url);
}

std::optional<std::int64_t> qr_pixels(const Call& call) {
  const std::string size = call.query().get("size").value_or("");
  return size.empty() ? std::nullopt : std::optional(parse_integer("size", size, 1, kMaxQrPixels));
}

void qr_svg(const Call& call, Response& response) {
  set_status(response, 200);
  set_body(response, "image/svg+xml", qr_code(call).svg(qr_pixels(call)));
}

void qr_png(const Call& call, Response& response) {
  set_status(response, 200);
  set_body(response, "image/png", qr_code(call).png(qr_pixels(call)));
}

}  // namespace

Routes page_routes() {
  return {
      {"GET", "/", Access::open, Lane::loop, root},
      {"GET", "/-/", Access::open, Lane::loop, home},
      {"GET", "/-/{file}", Access::open, Lane::loop, asset, false, NodeRole::all},
      {"GET", "/favicon.ico", Access::open, Lane::loop, favicon, false, NodeRole::all},
      {"GET", "/api/v1/links/{key}/qr.svg", Access::caller, Lane::read, qr_svg},
      {"GET", "/api/v1/links/{key}/qr.png", Access::caller, Lane::read, qr_png},
  };
}

}  // namespace shorty
