#include "shorty/store/redis/redis_client.h"

#include <hiredis.h>

#include <cerrno>
#include <optional>
#include <span>
#include <utility>

#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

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

/// Whether an error reply says that the server is of no use for now, rather than that it is full or
/// dislikes one command.
bool is_about_the_server(std::string_view error) {
  const std::string_view code = take_until(error, ' ');
  return code == "READONLY" || code == "LOADING" || code == "MASTERDOWN" || code == "BUSY" ||
         code == "NOAUTH";
}

}  // namespace

/// To a server or a Sentinel.
class RedisClient::Connection {
 public:
  enum class State { fresh, used, lost, timed_out };

  Connection(const RedisUrl::Address& address, std::string_view user, std::string_view password,
             const Circuit& circuit)
      : name_(quote(fmt::format("{}:{}", address.host, address.port))),
        circuit_(circuit),
        era_(circuit.era()),
        context_(redisConnectWithTimeout(address.host.c_str(), address.port, kTimeout), redisFree) {
    if (!context_) throw std::bad_alloc();
    if (context_->err != 0 || redisSetTimeout(context_.get(), kTimeout) != REDIS_OK) {
      fail_with(context_->errstr);
    }
    if (password.empty()) return;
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
      state = errno == EAGAIN && context_->err != REDIS_ERR_EOF ? State::timed_out : State::lost;
      fail_with(state == State::timed_out ? "it does not answer" : context_->errstr);
    }
    if (reply->type == REDIS_REPLY_ERROR) {
      const std::string_view text(reply->str, reply->len);
      if (is_about_the_server(text)) state = State::lost;
      // Some errors repeat the command.
      fail_with(words.front() == "AUTH" ? "it refuses the user or the password" : text);
    }
    std::vector<std::string> values;
    append_values(*reply, values);
    return values;
  }

  [[nodiscard]] bool is_broken() const { return state == State::lost || state == State::timed_out; }
  [[nodiscard]] bool is_usable() const { return !is_broken() && era_ == circuit_.era(); }

  [[noreturn]] void fail_with(std::string_view cause) const {
    fail(ErrorCode::unavailable, "cannot use Redis at {}: {}", name_, escape_controls(cause));
  }

  State state = State::fresh;

 private:
  const std::string name_;
  const Circuit& circuit_;
  const std::uint64_t era_;
  const std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

RedisClient::RedisClient(RedisUrl url, const Clock& clock)
    : url_(std::move(url)),
      circuit_(clock, "Redis at " + quote(url_.name)),
      connections_(kConnections, [this] {
        std::unique_ptr<Connection> connection;
        circuit_.attempt([&] { connection = connect(); });
        return connection;
      }) {}

RedisClient::~RedisClient() = default;

RedisUrl::Address RedisClient::ask_sentinels() {
  for (std::size_t left = url_.addresses.size();;) {
    const std::size_t turn = next_sentinel_;
    try {
      Connection sentinel(url_.addresses[turn % url_.addresses.size()], {}, url_.sentinel_password,
                          circuit_);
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

std::unique_ptr<RedisClient::Connection> RedisClient::connect() {
  const RedisUrl::Address address =
      url_.primary_name.empty() ? url_.addresses.front() : ask_sentinels();
  try {
    auto connection = std::make_unique<Connection>(address, url_.user, url_.password, circuit_);
    if (!url_.database.empty()) connection->call({"SELECT", url_.database});
    if (connection->call({"ROLE"}).at(0) != "master") connection->fail_with("it is a replica");
    return connection;
  } catch (const Error&) {
    ++next_sentinel_;  // This one may be cut off from the others, and behind.
    throw;
  }
}

std::vector<std::string> RedisClient::call(const Words& words, Repeat repeat) {
  using State = Connection::State;
  std::optional<std::vector<std::string>> reply;
  while (!reply) {
    connections_.lend([&](Connection& connection) {
      const bool was_idle = std::exchange(connection.state, State::used) == State::used;
      try {
        reply = connection.call(words);
      } catch (const Error& error) {
        // An idle connection may have been closed, or its server made a replica.
        if (was_idle && connection.state == State::lost && repeat == Repeat::harmless) return;
        if (connection.is_broken()) {
          circuit_.trip(error);
        } else if (!has_refused_.exchange(true)) {
          log(LogLevel::warn, error.what());
        }
        throw;
      }
    });
  }
  return std::move(*reply);
}

}  // namespace shorty
