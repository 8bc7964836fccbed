#include "shorty/store/redis/redis_client.h"

#include <hiredis.h>

#include <optional>
#include <span>

#include "shorty/base/escape.h"
#include "shorty/base/text.h"

namespace shorty {
namespace {

using Words = RedisClient::Words;

constexpr timeval kTimeout{.tv_sec = 0, .tv_usec = 250'000};
constexpr std::size_t kConnections = 16;

void append_values(const redisReply& reply, std::vector<std::string>& values) {
  if (reply.type == REDIS_REPLY_ARRAY) {
    for (const redisReply* part : std::span(reply.element, reply.elements))
      append_values(*part, values);
  } else if (reply.type == REDIS_REPLY_INTEGER) {
    values.push_back(std::to_string(reply.integer));
  } else if (reply.type != REDIS_REPLY_NIL) {
    values.emplace_back(reply.str, reply.len);
  }
}

/// To a server or a Sentinel. After an Error it is of no more use.
class Connection {
 public:
  Connection(const RedisUrl::Address& address, std::string_view user, std::string_view password)
      : name_(quote(fmt::format("{}:{}", address.host, address.port))),
        context_(redisConnectWithTimeout(address.host.c_str(), address.port, kTimeout), redisFree) {
    if (!context_) throw std::bad_alloc();
    if (context_->err != 0 || redisSetTimeout(context_.get(), kTimeout) != REDIS_OK)
      fail_with(context_->errstr);
    if (!password.empty())
      call(user.empty() ? Words{"AUTH", password} : Words{"AUTH", user, password});
  }

  std::vector<std::string> call(const Words& words) {
    std::vector<const char*> starts;
    std::vector<std::size_t> sizes;
    for (const std::string_view word : words) {
      starts.push_back(word.data());
      sizes.push_back(word.size());
    }
    const std::unique_ptr<redisReply, void (*)(void*)> reply(
        static_cast<redisReply*>(redisCommandArgv(context_.get(), static_cast<int>(words.size()),
                                                  starts.data(), sizes.data())),
        freeReplyObject);
    if (!reply) {
      timed_out_ = context_->err == REDIS_ERR_IO && errno == EAGAIN;
      fail_with(timed_out_ ? "it does not answer" : context_->errstr);
    }
    if (reply->type == REDIS_REPLY_ERROR) {
      // Some errors repeat the command.
      const std::string_view text(reply->str, reply->len);
      fail_with(words.front() == "AUTH" ? "it refuses the user or the password" : text);
    }
    std::vector<std::string> values;
    append_values(*reply, values);
    return values;
  }

  [[nodiscard]] bool timed_out() const { return timed_out_; }

  [[noreturn]] void fail_with(std::string_view cause) const {
    fail(ErrorCode::unavailable, "cannot use Redis at {}: {}", name_, escape_controls(cause));
  }

 private:
  const std::string name_;
  const std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  bool timed_out_ = false;
};

}  // namespace

struct RedisClient::Slot {
  std::unique_ptr<Connection> connection;
  std::uint64_t era = 0;
};

RedisClient::RedisClient(RedisUrl url, const Clock& clock)
    : url_(std::move(url)),
      circuit_(clock, "Redis at " + quote(url_.name)),
      slots_(kConnections, [] { return std::make_unique<Slot>(); }) {}

RedisClient::~RedisClient() = default;

RedisUrl::Address RedisClient::ask_sentinels() {
  for (std::size_t left = url_.addresses.size();;) {
    const std::size_t turn = next_sentinel_;
    try {
      Connection sentinel(url_.addresses[turn % url_.addresses.size()], {}, url_.sentinel_password);
      const auto answer = sentinel.call({"SENTINEL", "get-master-addr-by-name", url_.primary_name});
      if (answer.size() != 2)
        sentinel.fail_with("this Sentinel does not know " + quote(url_.primary_name));
      return {answer[0], static_cast<int>(parse_unsigned(answer[1]).value_or(0))};
    } catch (const Error&) {
      next_sentinel_ = turn + 1;
      if (--left == 0) throw;
    }
  }
}

void RedisClient::connect(Slot& slot) {
  slot.era = circuit_.era();
  const RedisUrl::Address address =
      url_.primary_name.empty() ? url_.addresses.front() : ask_sentinels();
  try {
    auto connection = std::make_unique<Connection>(address, url_.user, url_.password);
    if (!url_.database.empty()) connection->call({"SELECT", url_.database});
    if (connection->call({"ROLE"}).at(0) != "master") connection->fail_with("it is a replica");
    slot.connection = std::move(connection);
  } catch (const Error&) {
    ++next_sentinel_;  // This one may be cut off from the others, and behind.
    throw;
  }
}

std::vector<std::string> RedisClient::call(const Words& words, Repeat repeat) {
  return slots_.lend([&](Slot& slot) {
    while (true) {
      const bool was_idle = slot.connection && slot.era == circuit_.era();
      if (!was_idle) {
        slot.connection.reset();
        circuit_.attempt([&] { connect(slot); });
      }
      try {
        return slot.connection->call(words);
      } catch (const Error& error) {
        // An idle connection may have been closed, or its server made a replica.
        const bool again = was_idle && repeat == Repeat::harmless && !slot.connection->timed_out();
        slot.connection.reset();
        if (again) continue;
        circuit_.trip(error);
        throw;
      }
    }
  });
}

}  // namespace shorty
