#include "shorty/base/text/escape.h"
#include "shorty/http/api/v1/openapi.h"
#include "shorty/http/monitoring/metrics.h"
#include "shorty/http/routing/routes.h"

namespace shorty {
namespace {

void send_text(Response& response, std::string text) {
  set_status(response, 200);
  set_body(response, "text/plain; charset=utf-8", std::move(text));
}

void health(const Call& /*call*/, Response& response) { send_text(response, "ok\n"); }

NodeRole role_asked_about(const Call& call) {
  const std::optional<std::string> name = call.query().get("role");
  if (!name) return call.site.role;
  if (*name == "redirect") return NodeRole::redirect;
  if (*name == "create") return NodeRole::create;
  fail(ErrorCode::invalid, "the role must be redirect or create, not {}", quote(*name));
}

void readiness(const Call& call, Response& response) {
  const NodeRole role = role_asked_about(call);
  if (call.site.draining)
    return send_problem(response, {ErrorCode::unavailable, "this node is stopping"});
  if (!serves(call.site.role, role)) return send_problem(response, wrong_role(call.site.role));
  if (role == NodeRole::redirect) {
    call.site.finder.require_a_source();
  } else {
    call.site.service.store().require_ready();
  }
  send_text(response, "ok\n");
}

void robots(const Call& /*call*/, Response& response) {
  send_text(response, "User-agent: *\nDisallow: /api/\n");
}

/// `OPTIONS *` asks about the server as a whole.
void options(const Call& /*call*/, Response& response) {
  set_status(response, 200);
  set_header(response, "Allow", "GET, HEAD, POST, PUT, PATCH, DELETE, OPTIONS");
}

void openapi(const Call& /*call*/, Response& response) {
  set_status(response, 200);
  set_body(response, "application/json", openapi_text());
}

void metrics(const Call& call, Response& response) {
  const LinkCache::Counts cache = call.site.finder.cache_counts();
  const Service::Counts& counts = call.site.service.counts();
  std::string text;
  call.site.metrics.write(text);
  write_metric(text, "shorty_cache_hits_total", "Visits whose link was in memory.", cache.hits);
  write_metric(text, "shorty_cache_misses_total", "Visits whose link was not in memory.",
               cache.misses);
  const LinkFinder::Counts& lookups = call.site.finder.counts();
  write_metric(text, "shorty_lookups_total", "Lookups of a key that each source answered.",
               "source",
               {{"redis", lookups.shared_cache},
                {"replica", lookups.replica},
                {"primary", lookups.primary}});
  write_metric(text, "shorty_cache_bytes", "Memory held by cached links.",
               static_cast<std::int64_t>(cache.bytes));
  write_metric(text, "shorty_ids_issued_total", "IDs issued through the API.", counts.ids_issued);
  write_metric(text, "shorty_links_created_total", "Links created by this server.",
               counts.links_created);
  write_metric(text, "shorty_visits_dropped_total",
               "Visits left uncounted because the database was away for too long.",
               call.site.visits.dropped());
  set_status(response, 200);
  set_body(response, "text/plain; version=0.0.4; charset=utf-8", std::move(text));
}

}  // namespace

Routes system_routes() {
  return {
      {"GET", "/healthz", Access::open, Lane::loop, health, false, NodeRole::all},
      {"GET", "/readyz", Access::open, Lane::health, readiness, false, NodeRole::all},
      {"GET", "/robots.txt", Access::open, Lane::loop, robots, false, NodeRole::all},
      {"OPTIONS", "*", Access::open, Lane::loop, options, false, NodeRole::all},
      {"GET", "/api/v1/openapi.json", Access::open, Lane::loop, openapi},
      {"GET", "/metrics", Access::caller, Lane::read, metrics, false, NodeRole::all},
  };
}

}  // namespace shorty
