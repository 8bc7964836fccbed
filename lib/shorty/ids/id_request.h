#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

enum class Scheme { snowflake, uuid4, uuid7, ticket, step, sharded, random, ulid, type_id };

std::string_view scheme_name(Scheme scheme);

std::vector<std::string> scheme_names();

/// Throws Error(invalid), listing the schemes.
Scheme parse_scheme(std::string_view name);

struct IdRequest {
  Scheme scheme = Scheme::snowflake;
  std::int64_t count = 1;
  std::optional<std::int64_t> datacenter;
  std::optional<std::int64_t> machine;
  std::optional<UnixMs> epoch;
  std::optional<std::string> name;
  std::optional<std::int64_t> skip_to;
  std::optional<std::int64_t> step;
  std::optional<std::int64_t> offset;
  std::optional<std::string> ip;
  std::optional<std::string> databases;
  std::optional<std::string> tables;
  std::optional<std::string> prefix;
  /// Starts each millisecond's sequence at a random value.
  bool spread = false;
};

/// Throws Error(invalid) for an option that is out of range or does not apply to the scheme.
void check_id_request(const IdRequest& request);

using IdSink = std::function<void(std::string_view id)>;

}  // namespace shorty
