#include "cli/node.h"

#include "cli/settings/server_settings.h"
#include "shorty/base/log.h"
#include "shorty/ids/allocation/span_ledger.h"
#include "shorty/service/events/prune.h"
#include "shorty/service/redirect/cluster_finder.h"
#include "shorty/service/session.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/sqlite_key_reader.h"

namespace shorty::cli {
namespace {

// How long a write waits for another process's, while serving and while stopping.
constexpr std::int64_t kPatienceMs = 10 * kSecondMs;
constexpr std::int64_t kStoppingPatienceMs = 500;

// With the time that a flush takes, this keeps what a crash can lose under five seconds' worth.
constexpr std::int64_t kFlushEveryMs = 3 * kSecondMs;

ServiceSettings with_ranges_from(const ClusterParts& cluster, ServiceSettings settings) {
  settings.ids.range_service = cluster.range_service();
  return settings;
}

}  // namespace

Node::Node(const Settings& settings, ServiceSettings service_settings,
           CurrentRules::Origin base_url)
    : storage_(settings, Workload::server),
      cluster_(settings, storage_),
      service_(storage_.store(), system_clock(),
               with_ranges_from(cluster_, std::move(service_settings))),
      visits_(storage_.store(), is_in_cluster() ? VisitBuffer::FailedCommit::may_stand
                                                : VisitBuffer::FailedCommit::is_undone) {
  const auto cache_mb = static_cast<std::size_t>(settings.get(setting::kCacheMb));
  if (!cluster_.quorum()) open_store(base_url);
  start_finder(cache_mb * 1024 * 1024);
  start_upkeep(settings);
}

Node::~Node() {
  jobs_.stop();
  try {
    visits_.flush();
    service_.misses().flush(service_.store(), service_.clock().now());
  } catch (const std::exception& error) {
    log(LogLevel::error, fmt::format("the last visit counts are lost: {}", error.what()));
  }
}

void Node::hurry() {
  is_stopping_ = true;
  if (SqliteDatabase* file = storage_.sqlite()) file->set_patience_ms(kStoppingPatienceMs);
}

void Node::open_store(CurrentRules::Origin base_url) {
  if (SqliteDatabase* file = storage_.sqlite()) {
    file->set_patience_ms(kPatienceMs);
    if (!inspect_database_file(file->path()).has_content) {
      return service_.rules().remember_base_url(base_url);
    }
  }
  service_.store().read([](Tables& tables) { tables.ids.state(); });
  try {
    service_.rules().remember_base_url(base_url);
  } catch (const Error& error) {
    log(LogLevel::warn, fmt::format("only redirects will work: {}", error.what()));
  }
}

void Node::start_cluster_finder(std::size_t cache_bytes) {
  const LinkCopies copies = cluster_.copies();
  auto made = std::make_unique<ClusterFinder>(service_.store(), service_.rules(), cache_bytes,
                                              service_.clock(), copies);
  ClusterFinder& finder = *made;
  finder_ = std::move(made);
  finder.pulse();
  jobs_.start_every("keep time", service_.clock(), 0, [&finder] { finder.pulse(); });
  if (const auto& quorum = cluster_.quorum()) {
    finder.start_from(quorum->members);
  } else {
    finder.catch_up();
  }
  for (std::size_t replica = 0; replica < copies.replicas.size(); ++replica) {
    jobs_.start_every("follow a replica", service_.clock(), 0,
                      [&finder, replica] { finder.follow_replica(replica); });
  }
}

void Node::start_finder(std::size_t cache_bytes) {
  if (is_in_cluster()) {
    start_cluster_finder(cache_bytes);
  } else {
    keys_ = std::make_unique<SqliteKeyReader>(*storage_.sqlite(), service_.clock());
    finder_ = std::make_unique<FileFinder>(service_.store(), service_.rules(), cache_bytes,
                                           service_.clock(), *keys_);
    finder_->catch_up();
  }
  jobs_.start_every("follow edits", service_.clock(), 0, [this] { finder_->catch_up(); });
  service_.on_change([this](const StaleKeys& stale) { finder_->take_in_own_change(stale); });

  const CurrentRules::Rules rules = service_.rules().last_seen();
  const std::string host = rules->domains().default_domain().base_url.authority();
  if (rules->domains().added(host) != nullptr) {
    log(LogLevel::warn, fmt::format("the base URL's host {} is also an added domain, so visits to "
                                    "it do not reach the default domain's links",
                                    host));
  }
}

void Node::start_upkeep(const Settings& settings) {
  const Clock& clock = service_.clock();
  const auto age = [](std::optional<std::int64_t> ms) {
    return ms ? fmt::format("{}s", *ms / kSecondMs) : "";
  };
  Prune request{age(settings.get(setting::kPruneEnded)), age(settings.get(setting::kPruneStats)),
                age(settings.get(setting::kPruneHistory))};
  const NodeRole role = settings.get(setting::kRole);
  jobs_.start("write visit counts", [this] { return flush_when_due(); });
  if (!serves(role, NodeRole::create)) return;
  jobs_.start_every("keep the machine lease", clock, kLeaseMs / 3,
                    [this] { service_.ids().keep_lease(); });
  jobs_.start("prune", [this, &clock, request, due_ms = std::int64_t{0}]() mutable {
    if (clock.steady_ms() < due_ms) return false;
    due_ms = clock.steady_ms() + kHourMs;
    request.cursor = Session(service_, {"shorty", Role::admin}).run(request).next_cursor;
    if (!request.cursor.empty()) due_ms = 0;
    return true;
  });
}

bool Node::flush_when_due() {
  const std::int64_t now_ms = service_.clock().steady_ms();
  // After a failure a full buffer waits too, or it would be sorted and put back at every tick.
  // A stop does not wait, since a request that hangs would keep the last flush from ever coming.
  if (now_ms < next_flush_ms_ && (flush_failed_ || !(is_stopping_ || visits_.is_filling())))
    return false;
  next_flush_ms_ = now_ms + kFlushEveryMs;
  flush_failed_ = true;
  visits_.flush();
  flush_failed_ = false;
  service_.misses().flush(service_.store(), service_.clock().now());
  return true;
}

}  // namespace shorty::cli
