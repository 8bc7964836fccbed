#include "shorty/ids/id_request.h"

#include <algorithm>
#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/ids/schemes/type_id.h"

namespace shorty {
namespace {

constexpr std::array<std::string_view, 9> kSchemeNames{
    "snowflake", "uuid4", "uuid7", "ticket", "step", "sharded", "random", "ulid", "typeid"};
constexpr std::size_t kMaxNameBytes = 100;

void check_applies(const IdRequest& request) {
  const auto only_for = [&](std::string_view option, bool given,
                            std::initializer_list<Scheme> schemes) {
    if (!given || std::find(schemes.begin(), schemes.end(), request.scheme) != schemes.end())
      return;
    std::vector<std::string> names;
    for (const Scheme scheme : schemes) names.emplace_back(scheme_name(scheme));
    fail(ErrorCode::invalid, "the option '{}' does not apply to the scheme {}; it is for {}",
         option, scheme_name(request.scheme), join(names, ", "));
  };
  only_for("datacenter", request.datacenter.has_value(), {Scheme::snowflake});
  only_for("machine", request.machine.has_value(), {Scheme::snowflake});
  only_for("epoch", request.epoch.has_value(), {Scheme::snowflake});
  only_for("name", request.name.has_value(), {Scheme::ticket, Scheme::step, Scheme::random});
  only_for("skip-to", request.skip_to.has_value(), {Scheme::ticket, Scheme::step});
  only_for("step", request.step.has_value(), {Scheme::step});
  only_for("offset", request.offset.has_value(), {Scheme::step});
  only_for("ip", request.ip.has_value(), {Scheme::sharded});
  only_for("databases", request.databases.has_value(), {Scheme::sharded});
  only_for("tables", request.tables.has_value(), {Scheme::sharded});
  only_for("prefix", request.prefix.has_value(), {Scheme::type_id});
  only_for("spread", request.spread, {Scheme::snowflake});
}

void check_range(std::string_view option, std::optional<std::int64_t> value, std::int64_t min,
                 std::int64_t max) {
  if (value) parse_integer(option, std::to_string(*value), min, max);
}

}  // namespace

std::string_view scheme_name(Scheme scheme) {
  return kSchemeNames.at(static_cast<std::size_t>(scheme));
}

std::vector<std::string> scheme_names() { return {kSchemeNames.begin(), kSchemeNames.end()}; }

Scheme parse_scheme(std::string_view name) {
  const auto* found = std::find(kSchemeNames.begin(), kSchemeNames.end(), name);
  if (found == kSchemeNames.end()) {
    fail(ErrorCode::invalid, "unknown scheme {}; the schemes are {}", quote(name),
         join(scheme_names(), ", "));
  }
  return static_cast<Scheme>(found - kSchemeNames.begin());
}

void check_id_request(const IdRequest& request) {
  check_applies(request);
  if (request.prefix) check_type_prefix(*request.prefix);
  check_range("the count", request.count, 1, INT64_MAX);
  check_range("the datacenter", request.datacenter, 0, kDatacenters - 1);
  check_range("the machine", request.machine, 0, kMachines - 1);
  check_range("the step", request.step, 1, INT64_MAX);
  if (request.step.has_value() != request.offset.has_value()) {
    fail(ErrorCode::invalid, "give both a step (how many databases) and an offset (which one)");
  }
  if (request.step) check_range("the offset", request.offset, 0, *request.step - 1);
  if (const auto& name = request.name; name && (name->empty() || name->size() > kMaxNameBytes ||
                                                !is_utf8(*name) || has_control(*name))) {
    fail(ErrorCode::invalid, "a counter's name is 1 to {} bytes of printable text, not {}",
         kMaxNameBytes, quote(*name));
  }
}

}  // namespace shorty
