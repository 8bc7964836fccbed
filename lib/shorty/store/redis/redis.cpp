#include "shorty/store/redis/redis.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/text.h"
#include "shorty/store/redis/redis_client.h"

namespace shorty {
namespace {

using Repeat = RedisClient::Repeat;

// A block belongs to the run of the server that was given it. A promoted replica, or a server that
// restarted from its files, may have missed some of what was taken, and has other IDs. Lua's
// numbers are not exact, so `first` stays text.
constexpr std::string_view kThisServer = R"lua(
local server = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)')
  .. string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
)lua";

constexpr std::string_view kTake = R"lua(
local block = redis.call('HMGET', KEYS[1], 'server', 'first', 'count')
if block[1] ~= server then return false end
local taken = redis.call('HINCRBY', KEYS[1], 'taken', ARGV[1])
if taken > tonumber(block[3]) then return false end
return {block[2], taken}
)lua";

constexpr std::string_view kSupply = R"lua(
return redis.call('HSET', KEYS[1], 'server', server, 'first', ARGV[1], 'count', ARGV[2], 'taken', 0)
)lua";

std::optional<std::int64_t> to_count(std::string_view text) {
  const auto number = parse_unsigned(text);
  return number && *number <= INT64_MAX ? std::optional(static_cast<std::int64_t>(*number))
                                        : std::nullopt;
}

std::string encode(const DatedDestination& link) {
  return fmt::format("{} {} {} {} {} {:d} {:d} {}", link.read_at, link.link_id,
                     std::max<UnixMs>(link.starts_at.value_or(0), 0), link.expires_at.value_or(0),
                     link.redirect_status, link.forward_query, link.forward_path, link.target);
}

/// Empty for what shorty would not have written, since the target goes into a header as it is.
std::optional<DatedDestination> decode(std::string_view text) {
  std::array<std::int64_t, 7> numbers{};
  for (std::int64_t& number : numbers) {
    if ((number = to_count(take_until(text, ' ')).value_or(-1)) < 0) return std::nullopt;
  }
  const auto [read_at, link_id, starts_at, expires_at, status, query, path] = numbers;
  if (text.empty() ||
      !std::all_of(text.begin(), text.end(), [](char c) { return c > ' ' && c <= '~'; }) ||
      (status != 301 && status != 302 && status != 307 && status != 308)) {
    return std::nullopt;
  }
  DatedDestination link;
  link.read_at = read_at;
  link.link_id = link_id;
  if (starts_at != 0) link.starts_at = starts_at;
  if (expires_at != 0) link.expires_at = expires_at;
  link.redirect_status = static_cast<int>(status);
  link.forward_query = query != 0;
  link.forward_path = path != 0;
  link.target = text;
  return link;
}

class RedisJobs final : public Redis {
 public:
  RedisJobs(const RedisSettings& settings, Clock& clock)
      : client_(RedisUrl(settings.url, settings.origin), clock), identity_(settings.identity) {}

  std::optional<DatedDestination> find(std::string_view key) override {
    const auto reply = client_.call({"GET", name_of("link", key)}, Repeat::harmless);
    return reply.empty() ? std::nullopt : decode(reply.front());
  }

  void put(std::string_view key, const DatedDestination& entry, std::int64_t life_ms) override {
    client_.call({"SET", name_of("link", key), encode(entry), "PX", std::to_string(life_ms)},
                 Repeat::harmless);
  }

  std::optional<Range> take(std::string_view counter, std::int64_t count) override {
    static const std::string script = fmt::format("{}{}", kThisServer, kTake);
    const auto reply = client_.call(
        {"EVAL", script, "1", name_of("block", counter), std::to_string(count)}, Repeat::harmless);
    if (reply.size() != 2) return std::nullopt;
    const auto first = to_count(reply[0]);
    const auto taken = to_count(reply[1]);
    if (!first || !taken) return std::nullopt;
    return Range{*first + (*taken - count), count};
  }

  void supply(std::string_view counter, Range block) override {
    static const std::string script = fmt::format("{}{}", kThisServer, kSupply);
    // Run twice, it would start the block over.
    client_.call({"EVAL", script, "1", name_of("block", counter), std::to_string(block.first),
                  std::to_string(block.count)},
                 Repeat::never);
  }

 private:
  [[nodiscard]] std::string name_of(std::string_view kind, std::string_view name) const {
    return fmt::format("shorty:{}:{}:{}", identity_, kind, name);
  }

  RedisClient client_;
  const std::string identity_;
};

}  // namespace

std::unique_ptr<Redis> open_redis(const RedisSettings& settings, Clock& clock) {
  return std::make_unique<RedisJobs>(settings, clock);
}

}  // namespace shorty
