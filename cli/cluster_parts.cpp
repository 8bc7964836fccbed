#include "cli/cluster_parts.h"

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/store/sql/sql_store.h"

namespace shorty::cli {
namespace {

/// A variable's list is cut at every comma, also those between the hosts of one URL.
std::vector<std::string> replica_urls(const Settings& settings) {
  std::vector<std::string> urls;
  for (const std::string& part : settings.list("read-db")) {
    const bool continues = settings.source("read-db") == SettingSource::environment &&
                           !urls.empty() && !contains(part, "://");
    (continues ? urls.back() += ',' : urls.emplace_back()) += part;
  }
  return urls;
}

}  // namespace

ClusterParts::ClusterParts(const Settings& settings, Storage& storage)
    : counts_in_redis_(settings.choice("counter", {"db", "redis"}).value_or(0) == 1) {
  const std::vector<std::string> urls = replica_urls(settings);
  const std::optional<std::string> redis_url = settings.text("redis");
  if (counts_in_redis_ && !redis_url) {
    fail(ErrorCode::invalid, "{} is redis, so give --redis URL", settings.origin("counter"));
  }
  if (storage.postgres() == nullptr) {
    if (urls.empty() && !redis_url) return;
    fail(ErrorCode::invalid, "{} needs --db to be a postgresql:// URL",
         settings.origin(redis_url ? "redis" : "read-db"));
  }
  const std::string identity = storage.postgres()->identity();
  for (const std::string& url : urls) {
    const std::string origin = settings.origin("read-db");
    require_postgres_url(url, origin);
    replicas_.push_back(
        open_postgres({url, origin, PostgresSettings::Use::replica, identity}, system_clock()));
    replica_stores_.push_back(std::make_unique<SqlStore>(*replicas_.back()));
  }
  if (redis_url)
    redis_ = open_redis({*redis_url, settings.origin("redis"), identity}, system_clock());
}

LinkCopies ClusterParts::copies() const {
  LinkCopies copies{.shared_cache = redis_.get(), .replicas = {}};
  for (const auto& store : replica_stores_) copies.replicas.push_back(store.get());
  return copies;
}

}  // namespace shorty::cli
