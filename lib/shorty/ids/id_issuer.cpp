#include "shorty/ids/id_issuer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <mutex>

#include "shorty/base/error.h"
#include "shorty/base/net/host_address.h"
#include "shorty/base/net/ip_address.h"
#include "shorty/base/text/escape.h"
#include "shorty/ids/alphabet.h"
#include "shorty/ids/schemes/encrypted_counter.h"
#include "shorty/ids/schemes/sharded.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/ids/schemes/type_id.h"
#include "shorty/ids/schemes/uuid.h"

namespace shorty {
namespace {

/// Generators by name. A forgotten one costs a gap, so callers cannot make this grow without end.
template <typename Generator>
class Registry {
 public:
  template <typename... Args>
  std::shared_ptr<Generator> get(const std::string& name, Args&&... args) {
    constexpr std::size_t kMaxGenerators = 2000;
    const std::scoped_lock lock(mutex_);
    if (const auto found = generators_.find(name); found != generators_.end()) return found->second;
    if (generators_.size() >= kMaxGenerators) {
      std::erase_if(generators_, [](const auto& entry) { return entry.second.use_count() == 1; });
    }
    auto generator = std::make_shared<Generator>(std::forward<Args>(args)...);
    generators_.emplace(name, generator);
    return generator;
  }

  /// Null if there is none.
  std::shared_ptr<Generator> find(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto found = generators_.find(name);
    return found == generators_.end() ? nullptr : found->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Generator>> generators_;
};

auto in_decimal(const IdSink& sink) {
  return [&sink](auto number) {
    std::array<char, 20> digits{};
    sink({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
  };
}

/// In parts, so that a huge count whose reader stops early does not use up the counter.
template <typename Generator>
void take_in_parts(Generator& counter, std::int64_t count, const IdSink& sink) {
  constexpr std::int64_t kLargestPart = 1'000'000;
  for (; count > 0; count -= kLargestPart) {
    counter.take(std::min(count, kLargestPart), in_decimal(sink));
  }
}

std::string counter_name(const IdRequest& request) {
  return fmt::format("{}:{}", scheme_name(request.scheme), request.name.value_or("default"));
}

ShardPlan shard_plan(const IdRequest& request) {
  const auto address = request.ip ? IpAddress::parse(*request.ip) : host_ipv4_address();
  if (!address || !address->v4()) {
    fail(ErrorCode::invalid, "{} is not an IPv4 address such as 192.0.2.1", quote(*request.ip));
  }
  return {*address->v4(), ShardWeights("databases", request.databases.value_or("0")),
          ShardWeights("tables", request.tables.value_or("0"))};
}

}  // namespace

class IdIssuer::Generators {
 public:
  Generators(IdStore& store, Clock& clock, IdSettings settings)
      : store_(store), clock_(clock), settings_(std::move(settings)), uuids_(clock) {}

  std::shared_ptr<SnowflakeGenerator> snowflakes(const IdRequest& request) {
    const auto datacenter = static_cast<int>(request.datacenter.value_or(settings_.datacenter));
    const auto machine = request.machine ? static_cast<int>(*request.machine) : settings_.machine;
    return snowflakes_.get(fmt::format("{}/{}", datacenter, machine.value_or(-1)), store_, clock_,
                           datacenter, machine);
  }

  [[nodiscard]] const IdSettings& settings() const { return settings_; }
  [[nodiscard]] UnixMs epoch() const { return settings_.epoch.value_or(kDefaultEpoch); }

  void issue(const IdRequest& request, const IdSink& sink) {
    switch (request.scheme) {
      case Scheme::snowflake:
        return snowflakes(request)->take(request.count, request.epoch.value_or(epoch()),
                                         in_decimal(sink), request.spread);
      case Scheme::uuid4:
      case Scheme::uuid7:
      case Scheme::ulid:
      case Scheme::type_id:
        for (std::int64_t i = 0; i < request.count; ++i) sink(wide_id(request));
        return;
      case Scheme::ticket:
      case Scheme::step: return issue_from_counter(request, sink);
      case Scheme::sharded: {
        const ShardPlan plan = shard_plan(request);
        return sharded_.get({}, store_, clock_)->take(request.count, plan, sink);
      }
      case Scheme::random: {
        const std::string name = counter_name(request);
        const EncryptedCounter::Shape positive_int64{.radix = 2, .length = 63};
        const auto counter = random_.get(name, store_, clock_, name, positive_int64,
                                         settings_.range_size, settings_.range_service);
        return take_in_parts(*counter, request.count, sink);
      }
    }
  }

  /// Null for a counter that is new.
  std::shared_ptr<CounterSpec> stored_spec(const std::string& name) {
    if (auto spec = stored_specs_.find(name)) return spec;
    std::optional<Counter> known;
    store_.update_ids([&](IdTable& table) { known = table.counter(name); });
    return known ? stored_specs_.get(name, CounterSpec{name, known->step, known->offset}) : nullptr;
  }

 private:
  std::string wide_id(const IdRequest& request) {
    switch (request.scheme) {
      case Scheme::uuid4: return format_uuid(uuids_.version4());
      case Scheme::uuid7: return format_uuid(uuids_.version7());
      case Scheme::ulid: return kCrockford.write({uuids_.ulid()}, kUlidLength);
      default: return format_type_id(request.prefix.value_or(""), uuids_.version7());
    }
  }

  CounterSpec counter_spec(const IdRequest& request) {
    const std::string name = counter_name(request);
    if (request.scheme == Scheme::ticket) return {.name = name, .step = 1, .offset = 1};
    if (request.step) return {.name = name, .step = *request.step, .offset = *request.offset};
    const auto known = stored_spec(name);
    if (!known) {
      fail(ErrorCode::invalid,
           "the counter {} is new, so give a step (how many databases) and an offset (which one)",
           quote(name));
    }
    return *known;
  }

  void issue_from_counter(const IdRequest& request, const IdSink& sink) {
    const CounterSpec spec = counter_spec(request);
    const auto counter = counters_.get(fmt::format("{}+{} {}", spec.step, spec.offset, spec.name),
                                       store_, clock_, spec, settings_.range_size);
    if (request.skip_to) counter->skip_to(*request.skip_to);
    take_in_parts(*counter, request.count, sink);
  }

  IdStore& store_;
  Clock& clock_;
  const IdSettings settings_;
  UuidGenerator uuids_;
  Registry<SnowflakeGenerator> snowflakes_;
  Registry<ShardedGenerator> sharded_;
  Registry<RangeAllocator> counters_;
  /// A stored step and offset never change, so the store is asked for them once.
  Registry<CounterSpec> stored_specs_;
  Registry<EncryptedCounter> random_;
};

IdIssuer::IdIssuer(IdStore& store, Clock& clock, const IdSettings& settings)
    : generators_(std::make_unique<Generators>(store, clock, settings)) {}

IdIssuer::~IdIssuer() = default;

void IdIssuer::issue(const IdRequest& request, const IdSink& sink) {
  check_id_request(request);
  generators_->issue(request, sink);
}

bool IdIssuer::has_counter(const IdRequest& request) {
  return generators_->stored_spec(counter_name(request)) != nullptr;
}

std::vector<std::int64_t> IdIssuer::link_ids(std::size_t count) {
  std::vector<std::int64_t> ids;
  ids.reserve(count);
  generators_->snowflakes({})->take(static_cast<std::int64_t>(count), kDefaultEpoch,
                                    [&](std::int64_t id) { ids.push_back(id); });
  return ids;
}

UnixMs IdIssuer::epoch() const { return generators_->epoch(); }

const std::vector<Layout>& IdIssuer::named_layouts() const {
  return generators_->settings().named_layouts;
}

void IdIssuer::keep_lease() { generators_->snowflakes({})->keep_lease(); }

}  // namespace shorty
