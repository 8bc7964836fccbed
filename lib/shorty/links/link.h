#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

inline constexpr std::size_t kMaxOtherAliases = 100;

/// All that decides where a visit goes, and whether it may.
struct Destination {
  std::string target;
  std::optional<UnixMs> starts_at;
  std::optional<UnixMs> expires_at;
  std::optional<std::int64_t> max_visits;
  int redirect_status = 302;
  bool forward_query = false;
  bool forward_path = false;
  bool disabled = false;
  bool has_password = false;

  /// Its target is shown only to a visitor who gives the password or spends a visit.
  [[nodiscard]] bool is_protected() const { return has_password || max_visits.has_value(); }

  bool operator==(const Destination&) const = default;
};

/// What a stored link and its public form have in common. Empty text stands for none.
struct LinkFields : Destination {
  std::int64_t id = 0;
  std::string alias;
  std::string user;
  std::string title;
  std::vector<std::string> tags;
  UnixMs created_at = 0;
  std::int64_t visits = 0;

  bool operator==(const LinkFields&) const = default;
};

/// A link as it is stored. It has an alias, a generated key, or both.
struct Link : LinkFields {
  std::string generated_key;
  /// Aliases that it had before, which still work.
  std::vector<std::string> other_aliases;
  std::string password_hash;

  [[nodiscard]] const std::string& key() const { return alias.empty() ? generated_key : alias; }

  /// The keys that lead to it besides key().
  [[nodiscard]] std::vector<std::string> other_keys() const;

  bool operator==(const Link&) const = default;
};

/// A link as its users see it.
struct LinkView : LinkFields {
  std::string key;
  std::string short_url;
  std::vector<std::string> other_keys;
};

enum class LinkState { live, not_started, expired, used_up, disabled };

LinkState state_of(const Destination& link, std::int64_t visits, UnixMs now);

}  // namespace shorty
