#pragma once

#include <memory>
#include <vector>

#include "cli/storage.h"
#include "shorty/service/redirect/link_copies.h"
#include "shorty/store/postgres/postgres.h"
#include "shorty/store/redis/redis.h"

namespace shorty::cli {

/// The replicas and the Redis that a server's settings name, if any.
class ClusterParts {
 public:
  /// Throws Error(invalid) for settings that do not go together, and Error(unavailable) if the
  /// primary is away. The others may be.
  ClusterParts(const Settings& settings, Storage& storage);

  [[nodiscard]] LinkCopies copies() const;

  /// Null unless the `counter` setting asks for Redis.
  [[nodiscard]] RangeService* range_service() const {
    return counts_in_redis_ ? redis_.get() : nullptr;
  }

 private:
  const bool counts_in_redis_;
  std::vector<std::unique_ptr<PostgresDatabase>> replicas_;
  std::unique_ptr<Redis> redis_;
};

}  // namespace shorty::cli
