#pragma once

#include <array>
#include <atomic>

#include "shorty/http/access_log.h"
#include "shorty/http/gatekeeper.h"
#include "shorty/http/metrics.h"
#include "shorty/http/route.h"
#include "shorty/http/worker_pool.h"
#include "shorty/service/redirector.h"

namespace shorty {

struct GatewaySettings {
  GateSettings gate;
  std::int64_t cdn_ttl_ms = 0;
  /// Null for none.
  AccessLog* access_log = nullptr;
};

/// Takes each request to its answer: it redirects at once where it can, and otherwise finds the
/// route, moves to the route's lane, checks the caller, and records the result.
class Gateway final : public RequestHandler {
 public:
  Gateway(Service& service, VisitBuffer& visits, const GatewaySettings& settings);

  bool handle(Exchange& exchange) override;
  void refuse(const Refusal& refusal, const IpAddress& peer, std::string& output) override;

  Gatekeeper& gate() { return gate_; }

 private:
  struct Job {
    Exchange& exchange;
    std::string_view path;
    std::int64_t started_us;
    RouteMatch match;
    std::size_t metric;
  };

  /// Empty if the visit is answered.
  std::optional<Lane> try_redirect(Job& job);
  void answer(const Job& job, bool overloaded);
  void respond(const Job& job, const std::optional<Parameters>& multipart, Response& response);
  void send_failure(const Error& error, bool to_known_caller, Response& response);
  void record(const Job& job, int status);

  Clock& clock_;
  AccessLog* const access_log_;
  Gatekeeper gate_;
  Redirector redirector_;
  RequestMetrics metrics_;
  Site site_;
  const std::size_t link_metric_;
  const std::size_t unknown_metric_;
  std::vector<std::size_t> route_metrics_;
  std::atomic<std::int64_t> last_failure_second_{-1};
  /// By Lane, after `loop`. Last, so that they end before all that they use.
  std::array<WorkerPool, 4> workers_;
};

}  // namespace shorty
