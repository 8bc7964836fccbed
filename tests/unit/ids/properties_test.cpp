#include <rapidcheck.h>

#include <array>
#include <functional>
#include <memory>
#include <set>

#include "shorty/ids/decoding/id_floor.h"
#include "shorty/ids/decoding/log_decoder.h"
#include "shorty/ids/decoding/pasted_id.h"
#include "shorty/ids/decoding/runs.h"
#include "shorty/ids/id_issuer.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/ids/schemes/uuid.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

/// From `min` to `max`, whatever size RapidCheck has reached.
std::int64_t pick(std::int64_t min, std::int64_t max) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(min, max + 1));
}

template <typename Items>
auto& pick_from(Items& items) {
  return items.at(static_cast<std::size_t>(pick(0, std::ssize(items) - 1)));
}

/// Its layout is gone, so only its time and its fields' values may be read.
DecodedId decode(std::string_view id, const LayoutChoice& choice = {}) {
  const IdDecoder decoder({choice});
  return decoder.decode(parse_id(id, decoder, kStart), kStart).front();
}

RawId parse(std::string_view text) { return parse_id(text, IdDecoder({}), kStart); }

/// The real store inside one open transaction, which spares thousands of commits.
class OpenStore final : public IdStore {
 public:
  explicit OpenStore(IdTable& table) : table_(table) {}

  void update_ids(const std::function<void(IdTable&)>& update) override {
    if (cut_off) fail(ErrorCode::unavailable, "the process was killed");
    update(table_);
  }

  bool cut_off = false;

 private:
  IdTable& table_;
};

/// Runs `property` on an empty store each time.
void check_on_store(const std::function<void(OpenStore&)>& property) {
  TempStore store;
  CHECK(rc::check([&] {
    // The store passes on only standard exceptions, which RapidCheck's failures are not.
    std::exception_ptr failure;
    check_fails(ErrorCode::conflict, "roll back", [&] {
      store.update_ids([&](IdTable& table) {
        OpenStore open(table);
        try {
          property(open);
        } catch (...) {
          failure = std::current_exception();
        }
        fail(ErrorCode::conflict, "roll back");
      });
    });
    if (failure) std::rethrow_exception(failure);
  }));
}

void disturb(FakeClock& clock) {
  const std::array<std::int64_t, 5> reaches{3, 300, 6000, kMinuteMs, 400 * kDayMs};
  const std::int64_t reach = pick_from(reaches);
  // Jumps from the start keep landing on time that was used before.
  clock.set((reach > kMinuteMs || pick(0, 1) == 0 ? kStart : clock.now()) + pick(-reach, reach));
  clock.set_stopped(pick(0, 9) == 0);
}

TEST_CASE("ticks never repeat or lead the clock, as it stalls and jumps and processes die") {
  std::size_t issued = 0;
  check_on_store([&](OpenStore& store) {
    FakeClock clock;
    std::set<std::array<std::int64_t, 3>> seen;
    std::array<std::unique_ptr<TickAllocator>, 3> processes;
    const auto note = [&](const Ticks& ticks) {
      RC_ASSERT(ticks.time <= clock.now());
      RC_ASSERT(ticks.first_sequence + ticks.count <= 4);
      for (int i = 0; i < ticks.count; ++i) {
        RC_ASSERT(seen.insert({ticks.time, ticks.slot, ticks.first_sequence + i}).second);
      }
    };
    for (int step = 0; step < 60; ++step) {
      auto& process = pick_from(processes);
      const std::int64_t event = pick(0, 9);
      if (event < 2) {
        disturb(clock);
      } else if (event == 2) {
        store.update_ids([&](IdTable& table) { accept_clock(table, clock.now()); });
      } else if (event == 3) {
        store.cut_off = pick(0, 1) == 0;
        process.reset();
        store.cut_off = false;
      } else {
        if (!process)
          process =
              std::make_unique<TickAllocator>(store, clock, 0, static_cast<int>(pick(1, 2)), 4);
        const std::string error = error_of([&] { process->take(pick(1, 30), note); });
        RC_ASSERT(error == "no error" || error.starts_with("unavailable: the clock"));
      }
    }
    issued += seen.size();
  });
  CHECK(issued > 10'000);
}

TEST_CASE("an issued ID decodes to what it was made from") {
  check_on_store([](OpenStore& store) {
    FakeClock clock;
    const UnixMs now = kStart + pick(0, 9000 * kDayMs);
    clock.set(now);
    IdIssuer issuer(store, clock, {});
    const auto issue = [&](const IdRequest& request) {
      std::string last;
      issuer.issue(request, [&](std::string_view id) { last = id; });
      return decode(last, {.epoch = request.epoch});
    };
    const IdRequest request{.count = pick(1, 4096),
                            .datacenter = pick(0, 31),
                            .machine = pick(0, 31),
                            .epoch = now - pick(0, (std::int64_t{1} << 41) - 1)};
    const DecodedId snowflake = issue(request);
    RC_ASSERT(snowflake.time == now);
    RC_ASSERT(std::stol(snowflake.fields[0].value) == request.datacenter);
    RC_ASSERT(std::stol(snowflake.fields[1].value) == request.machine);
    RC_ASSERT(std::stol(snowflake.fields[2].value) == request.count - 1);
    RC_ASSERT(issue({.scheme = Scheme::uuid7}).time == now);

    const IdRequest row{.scheme = Scheme::sharded,
                        .ip = fmt::format("{}.0.255.{}", pick(0, 255), pick(0, 255)),
                        .databases = std::to_string(pick(0, 99)),
                        .tables = std::to_string(pick(0, 99))};
    const DecodedId sharded = issue(row);
    RC_ASSERT(sharded.time == now - now % kSecondMs);
    RC_ASSERT(sharded.fields[0].value == row.ip);
    RC_ASSERT(sharded.fields[2].value == row.databases);
    RC_ASSERT(sharded.fields[3].value == row.tables);
  });
}

TEST_CASE("a floor is the lowest ID of its instant in every layout") {
  CHECK(rc::check([] {
    const UnixMs time = kStart + pick(0, 3 * kDayMs) * kSecondMs;
    for (const Layout& layout : all_layouts()) {
      if (!layout.scale || layout.name == "baidu") continue;
      RawId floor = floor_id(layout, time);
      RC_ASSERT(decode(format_id(floor), {.layout = layout.name}).time == time);
      if (floor.value.low-- == 0) --floor.value.high;
      RC_ASSERT(decode(format_id(floor), {.layout = layout.name}).time < time);
    }
  }));
}

TEST_CASE("any number and any UUID is read back from each way of writing it") {
  CHECK(rc::check([](std::uint64_t high, std::uint64_t low) {
    std::string grouped = std::to_string(low);
    for (auto at = std::ssize(grouped) - 3; at > 0; at -= 3)
      grouped.insert(grouped.begin() + at, ',');
    for (const std::string& text : {grouped, fmt::format("{:#x}", low), fmt::format("'{}',", low),
                                    fmt::format("{{\"id\":{}}}", low)}) {
      RC_ASSERT(format_id(parse(text)) == std::to_string(low));
    }
    const RawId uuid{IdShape::uuid, {Uint128{high} << 64U | low}};
    RC_ASSERT(std::equal_to<>()(parse(format_id(uuid)), uuid));
  }));
}

TEST_CASE("a wide number agrees with itself through every operation") {
  CHECK(rc::check(
      [](std::uint64_t high, std::uint64_t middle, std::uint64_t low, std::uint64_t divisor) {
        RC_PRE(divisor != 0U);
        const WideNumber number{Uint128{middle} << 64U | low, high};
        WideNumber changed = number;
        const std::uint64_t remainder = changed.divide(divisor);
        changed.multiply_add(divisor, remainder);
        RC_ASSERT(std::equal_to<>()(changed, number));
        const Alphabet decimal("0123456789", Alphabet::Case::exact);
        RC_ASSERT(decimal.write(number, 1) == number.to_decimal());
        RC_ASSERT(kHexDigits.write(number, 48) ==
                  fmt::format("{:016x}{:016x}{:016x}", high, middle, low));
      }));
}

TEST_CASE("every long run of a text is found whole, wherever it lies") {
  CHECK(rc::check([] {
    constexpr std::string_view kInside = "09azAZ-_";
    constexpr std::string_view kOutside = "/:`{@[,.^ \n\xc3";
    std::string text;
    std::vector<std::string> expected;
    for (auto runs = pick(0, 40); runs > 0; --runs) {
      std::string run;
      for (auto size = pick(0, pick(0, 5) == 0 ? 140 : 11); size > 0; --size)
        run += pick_from(kInside);
      if (run.size() >= kShortestId) expected.push_back(run);
      text += run;
      if (runs > 1) text += pick_from(kOutside);
    }
    std::vector<std::string> found;
    for (auto run = next_run(text, 0); !run.empty();
         run = next_run(text, static_cast<std::size_t>(run.data() - text.data()) + run.size())) {
      found.emplace_back(run);
    }
    RC_ASSERT(found == expected);
  }));
}

TEST_CASE("a log gives the same results wherever it is cut into pieces") {
  const std::string log =
      "ts=1790000000123456789 order_id=924325302262591488\r\n"
      "<@175928847299117063> 01ARYZ6S41TSV4RRFFQ69G5FAV\n\nuser_01h455vb4pex5vsknk084sn02q";
  const IdDecoder decoder({});
  CHECK(rc::check([&] {
    std::string copy;
    LogDecoder scan(
        decoder, [&](std::string_view text) { copy += text; },
        [&](const DecodedId& id, std::int64_t line) {
          copy += fmt::format("({} {})", id.layout->name, line);
        });
    for (std::size_t at = 0, size = 0; at < log.size(); at += size) {
      size = static_cast<std::size_t>(pick(1, 60));
      scan.add(std::string_view(log).substr(at, size), kStart);
    }
    scan.finish(kStart);
    RC_ASSERT(copy ==
              "ts=1790000000123456789 order_id=924325302262591488(twitter 1)\r\n"
              "<@175928847299117063(discord 2)> 01ARYZ6S41TSV4RRFFQ69G5FAV(ulid 2)\n\n"
              "user_01h455vb4pex5vsknk084sn02q(typeid 4)");
  }));
}

TEST_CASE("version 7 UUIDs and ULIDs rise, whatever the clock does") {
  CHECK(rc::check([] {
    FakeClock clock;
    UuidGenerator generator(clock);
    std::string last;
    Uint128 last_ulid = 0;
    for (int i = 0; i < 50; ++i) {
      if (pick(0, 4) == 0) disturb(clock);
      const std::string next = format_uuid(generator.version7());
      RC_ASSERT(last < next);
      last = next;
      const Uint128 ulid = generator.ulid();
      RC_ASSERT(std::less<>()(last_ulid, ulid));
      last_ulid = ulid;
    }
  }));
}

}  // namespace
}  // namespace shorty::test
