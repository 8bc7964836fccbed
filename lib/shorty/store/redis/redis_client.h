#pragma once

#include <atomic>
#include <initializer_list>
#include <string>
#include <vector>

#include "shorty/base/concurrency/circuit.h"
#include "shorty/base/concurrency/pool.h"
#include "shorty/store/redis/redis_url.h"

namespace shorty {

/// Calls the Redis primary, which it finds through the Sentinels if there are any. Every wait is
/// short, and a Redis that is away is skipped. Thread-safe.
class RedisClient {
 public:
  using Words = std::vector<std::string_view>;

  enum class Repeat { harmless, never };

  RedisClient(RedisUrl url, const Clock& clock);
  ~RedisClient();

  /// The reply's values as text: none for nil, and one for each element of an array. Throws
  /// Error(unavailable), after which the command may or may not have run.
  std::vector<std::string> call(const Words& words, Repeat repeat);

 private:
  class Connection;

  std::unique_ptr<Connection> connect();
  RedisUrl::Address ask_sentinels();

  const RedisUrl url_;
  Circuit circuit_;
  std::atomic<std::size_t> next_sentinel_{0};
  std::atomic<bool> has_refused_{false};
  Pool<Connection> connections_;
};

}  // namespace shorty
