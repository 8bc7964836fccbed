#pragma once

#include <array>
#include <atomic>

#include "shorty/http/auth/gatekeeper.h"
#include "shorty/http/monitoring/access_log.h"
#include "shorty/http/monitoring/metrics.h"
#include "shorty/http/routing/route.h"
#include "shorty/http/routing/worker_pool.h"
#include "shorty/service/redirect/redirector.h"

namespace shorty {

struct GatewaySettings {
  GateSettings gate;
  std::int64_t cdn_ttl_ms = 0;
  /// Null for none.
  AccessLog* access_log = nullptr;
  NodeRole role = NodeRole::all;
  /// For the visits that an event loop cannot answer.
  std::size_t lookup_threads = 4;
  LendScratchStore lend_scratch_store;
};

/// Takes each request to its answer: it redirects or misses at once where it can, and otherwise
/// finds the route, moves to the route's lane, checks the caller, and records the result.
class Gateway final : public RequestHandler {
 public:
  /// The finder must have caught up.
  Gateway(Service& service, LinkFinder& finder, VisitBuffer& visits,
          const GatewaySettings& settings);
  ~Gateway() override;

  bool handle(Exchange& exchange) override;
  std::shared_ptr<Upload> open_upload(const Request& request) override;
  void refuse(const Refusal& refusal, Exchange& exchange) override;

  Gatekeeper& gate() { return gate_; }
  RequestMetrics& metrics() { return metrics_; }

  /// From now on /readyz fails, and all else works as before.
  void start_draining() { site_.draining = true; }
  void stop_long_work() { site_.stopping = true; }

 private:
  struct Job {
    Exchange& exchange;
    std::string_view path;
    std::int64_t started_us;
    RouteMatch match;
    std::size_t metric;
    /// A visit whose link is not at hand.
    bool needs_fetch = false;
  };

  /// Empty if the visit is answered.
  std::optional<Lane> try_redirect(Job& job);
  void answer_miss(const Job& job, const Visit& visit, std::int64_t domain_id);
  /// These two return true if the request is answered already.
  bool dispatch(const Job& job, Lane lane);
  bool work_on(Job job);
  void answer(const Job& job, bool overloaded);
  void respond(const Job& job, const httplib::Request& parsed, Response& response,
               std::string& user);
  void send_thrown(const Call& call, const Error& error, Response& response);
  void record(const Job& job, int status, std::string_view user = {});

  Clock& clock_;
  AccessLog* const access_log_;
  const BaseUrl base_url_;
  Gatekeeper gate_;
  Redirector redirector_;
  RequestMetrics metrics_;
  Site site_;
  const std::size_t link_metric_;
  const std::size_t shlink_metric_;
  const std::size_t unknown_metric_;
  const ReadyReply miss_page_;
  std::vector<std::size_t> route_metrics_;
  std::atomic<std::int64_t> last_failure_second_{-1};
  /// By Lane, after `loop`.
  std::array<WorkerPool, 7> workers_;
};

}  // namespace shorty
