#include "shorty/http/routing/gateway.h"

#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/api/shlink/shlink_api.h"
#include "shorty/http/routing/failures.h"
#include "shorty/http/routing/routes.h"
#include "shorty/http/routing/spooled_upload.h"
#include "shorty/http/transport/reply_head.h"
#include "shorty/web/pages.h"

namespace shorty {
namespace {

// By then the client is better served by an error that it can retry.
constexpr std::int64_t kLongestQueueWaitUs = 5'000'000;

void set_fixed_headers(Response& response) {
  set_header(response, "Cache-Control", "no-store");
  set_header(response, "X-Content-Type-Options", "nosniff");
}

void set_usual_headers(Response& response, UnixMs now) {
  set_header(response, "Date", std::string(http_date(now)));
  set_fixed_headers(response);
}

/// A proxy that strips the base URL's path `/go` sends the link `/go/go` as `/go`. So that bare
/// path is tried as a link, and is the web page only if there is none.
std::string_view routed_path(const Site& site, const Request& request) {
  const std::string_view path = request.path;
  if (site.service.rules().has_added_domains()) {
    const CurrentRules::Rules rules = site.service.rules().last_seen();
    const Domains::Entry* domain = rules->domains().added(request.header("Host"));
    // Pages name their assets by the base URL's path, on whichever domain they are.
    if (domain != nullptr && !site.base_url.strip_path(path).starts_with("/-/")) {
      return domain->base_url.strip_path(path);
    }
  }
  const bool may_be_link =
      path == site.base_url.path() && is_link_path(path) && serves(site.role, NodeRole::redirect);
  return may_be_link ? path : site.base_url.strip_path(path);
}

}  // namespace

Gateway::Gateway(Service& service, LinkFinder& finder, VisitBuffer& visits,
                 const GatewaySettings& settings)
    : clock_(service.clock()),
      access_log_(settings.access_log),
      base_url_(service.rules().last_seen()->domains().default_domain().base_url),
      gate_(service.store(), clock_, base_url_, settings.gate),
      redirector_(service.store(), clock_, service.rules(), finder, visits),
      site_{service,  base_url_,           gate_,        redirector_, finder, visits,
            metrics_, settings.cdn_ttl_ms, settings.role},
      link_metric_(metrics_.add_route(visit_route().pattern)),
      shlink_metric_(metrics_.add_route(shlink_route({}, {}).pattern)),
      unknown_metric_(metrics_.add_route("unknown")),
      miss_page_(ready_reply([&](Response& response) {
        set_fixed_headers(response);
        send_page(response, 404, not_found_page(base_url_.path()));
      })),
      // Writers mostly wait for a shared commit, so more of them make larger groups.
      workers_{WorkerPool(settings.lookup_threads, 2048),
               WorkerPool(8, 256),
               WorkerPool(64, 512),
               WorkerPool(1, 64),
               WorkerPool(4, 64),
               WorkerPool(8, 64),
               WorkerPool(2, 8)} {
  site_.lend_scratch_store = settings.lend_scratch_store;
  for (const Route& route : all_routes())
    route_metrics_.push_back(metrics_.add_route(route.pattern));
}

Gateway::~Gateway() {
  // In this order, since a lookup may pass its visit on to the writers.
  for (WorkerPool& pool : workers_) pool.finish();
}

std::optional<Lane> Gateway::try_redirect(Job& job) {
  const Request& request = job.exchange.request();
  job.metric = link_metric_;
  if (!is_visit_method(request.method)) {
    if (request.method == "POST") job.match.route = &password_route();
    job.match.other_methods = kLinkMethods;
    return job.match.route != nullptr ? job.match.route->lane : Lane::loop;
  }
  job.match.route = &visit_route();
  if (!serves(site_.role, NodeRole::redirect)) return Lane::loop;
  try {
    const Visit visit = visit_of(site_, request, job.path);
    const VisitOutcome outcome =
        job.needs_fetch ? redirector_.try_fetching(visit) : redirector_.try_quickly(visit);
    job.needs_fetch = outcome.kind == VisitOutcome::Kind::needs_fetch;
    if (outcome.kind == VisitOutcome::Kind::needs_commit) return Lane::write;
    if (outcome.kind == VisitOutcome::Kind::missing && is_strangers_miss(site_, request, visit) &&
        !is_shlink_path(job.path)) {
      answer_miss(job, visit, outcome.domain_id);
      return std::nullopt;
    }
    if (outcome.kind != VisitOutcome::Kind::redirect) return Lane::lookup;
    const UnixMs now = clock_.now();
    write_redirect(job.exchange.output(), request, outcome.status, outcome.location,
                   cache_control(outcome, site_.cdn_ttl_ms, now), now);
    record(job, outcome.status);
    return std::nullopt;
  } catch (const std::exception&) {
    return Lane::lookup;  // The route meets the same fault, and reports it.
  }
}

void Gateway::answer_miss(const Job& job, const Visit& visit, std::int64_t domain_id) {
  const Request& request = job.exchange.request();
  if (visit.follows) site_.service.misses().add(domain_id, visit.path, visit.user_agent);
  if (wants_page(request, base_url_)) {
    write_reply(job.exchange.output(), request, miss_page_, clock_.now());
  } else {
    const ReadyReply problem = ready_reply([&](Response& response) {
      set_fixed_headers(response);
      send_problem(response, visit.missing());
    });
    write_reply(job.exchange.output(), request, problem, clock_.now());
  }
  record(job, 404);
}

bool Gateway::handle(Exchange& exchange) {
  const Request& request = exchange.request();
  Job job{exchange, routed_path(site_, request), clock_.steady_us(), {}, unknown_metric_};
  std::optional<Lane> lane = Lane::loop;
  if (is_for_shlink_api(request, job.path) ||
      (!serves(site_.role, NodeRole::redirect) && is_shlink_path(job.path))) {
    job.match.route = &shlink_route(request.method, job.path);
    job.metric = shlink_metric_;
    lane = job.match.route->lane;
  } else if (is_link_path(job.path)) {
    lane = try_redirect(job);
    if (!lane) return true;
  } else if (job.match = match_route(request.method, job.path); job.match.route != nullptr) {
    lane = job.match.route->lane;
    job.metric = route_metrics_[static_cast<std::size_t>(job.match.route - all_routes().data())];
  }
  return dispatch(job, *lane);
}

bool Gateway::dispatch(const Job& job, Lane lane) {
  const auto task = [this, job] {
    if (work_on(job)) job.exchange.finish();
  };
  if (lane != Lane::loop && workers_.at(static_cast<std::size_t>(lane) - 1).submit(task))
    return false;
  answer(job, lane != Lane::loop);
  return true;
}

bool Gateway::work_on(Job job) {
  const bool overloaded = clock_.steady_us() - job.started_us > kLongestQueueWaitUs;
  if (job.needs_fetch && !overloaded) {
    const std::optional<Lane> lane = try_redirect(job);
    if (!lane) return true;
    if (lane != Lane::lookup) return dispatch(job, *lane);
  }
  answer(job, overloaded);
  return true;
}

void Gateway::answer(const Job& job, bool overloaded) {
  const bool takes_form = !overloaded && job.match.route != nullptr && job.match.route->takes_form;
  std::string user;
  const auto responder = [&](const httplib::Request& request, Response& response) {
    set_usual_headers(response, clock_.now());
    if (overloaded) {
      send_failure(job.exchange.request(), site_.base_url,
                   {ErrorCode::unavailable, "the server is overloaded; try again shortly"},
                   response);
    } else {
      respond(job, request, response, user);
    }
    if (job.metric == shlink_metric_) allow_any_origin(job.exchange.request(), response);
  };
  const int status =
      run_through_httplib(job.exchange.request(), takes_form, responder, job.exchange.output());
  record(job, status, user);
}

void Gateway::respond(const Job& job, const httplib::Request& parsed, Response& response,
                      std::string& user) {
  const Request& request = job.exchange.request();
  const Route* route = job.match.route;
  if (route == nullptr && !job.match.other_methods.empty()) {
    return send_wrong_method(request, site_.base_url, job.match.other_methods, response);
  }
  if (route == nullptr) {
    return send_failure(request, site_.base_url,
                        {ErrorCode::not_found, "there is no route " + quote(request.path)},
                        response);
  }
  if (!serves(site_.role, route->role)) {
    return send_failure(request, site_.base_url, wrong_role(site_.role), response);
  }
  Call call{site_, parsed, request, job.path, job.match.parameters, {}, user, job.exchange};
  try {
    if (route->access == Access::caller) {
      auto caller = gate_.admit(request, response, job.started_us);
      if (!caller) return;
      call.caller = std::move(*caller);
      user = call.caller.user;
    }
    route->handler(call, response);
  } catch (const Error& error) {
    send_thrown(call, error, response);
  } catch (const std::exception& error) {
    call.caller = {};
    send_thrown(call, {ErrorCode::unavailable, error.what()}, response);
  }
}

void Gateway::send_thrown(const Call& call, const Error& error, Response& response) {
  clear(response);
  set_usual_headers(response, clock_.now());
  if (error.code() != ErrorCode::unavailable) {
    return send_failure(call.received, site_.base_url, error, response);
  }
  // One line a second at most, however many requests meet the fault.
  const std::int64_t second = clock_.steady_ms() / kSecondMs;
  if (last_failure_second_.exchange(second) != second) log(LogLevel::error, error.what());
  // The cause names files on the server.
  const Error vague(ErrorCode::unavailable, "the server cannot answer now; its log says why");
  send_failure(call.received, site_.base_url, call.caller.user.empty() ? vague : error, response);
}

void Gateway::record(const Job& job, int status, std::string_view user) {
  const std::int64_t duration_us = clock_.steady_us() - job.started_us;
  metrics_.record(job.metric, status, duration_us);
  if (access_log_ == nullptr) return;
  const Request& request = job.exchange.request();
  // Someone may put a token where its ID belongs.
  const bool may_hold_secret = contains(request.path, kSecretPrefix) && job.metric != link_metric_;
  const std::string_view path =
      may_hold_secret ? request.path.substr(0, request.path.find(kSecretPrefix)) : request.path;
  access_log_->record(clock_.now(), gate_.client_address(request), request, path, user, status,
                      duration_us);
}

std::shared_ptr<Upload> Gateway::open_upload(const Request& request) {
  const auto submit = [this](std::function<void()> task) {
    return workers_.at(static_cast<std::size_t>(Lane::read) - 1).submit(std::move(task));
  };
  const auto admits = [this](const Request& head) {
    bool is_admitted = false;
    try {
      ready_reply([&](Response& refusal) { is_admitted = gate_.admit(head, refusal).has_value(); });
    } catch (const std::exception&) {
      // The route meets the same fault, and reports it.
    }
    return is_admitted;
  };
  return std::make_shared<SpooledUpload>(request, submit, admits);
}

void Gateway::refuse(const Refusal& refusal, Exchange& exchange) {
  const Request& request = exchange.request();
  const auto fill = [&](Response& response) {
    set_fixed_headers(response);
    const ErrorCode code = refusal.status == 503 ? ErrorCode::unavailable : ErrorCode::invalid;
    send_failure(request, site_.base_url, {code, std::string(refusal.detail)}, response,
                 refusal.status);
  };
  write_reply(exchange.output(), request, ready_reply(fill), clock_.now());
  record({exchange, request.path, clock_.steady_us(), {}, unknown_metric_}, refusal.status);
}

}  // namespace shorty
