#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shorty/base/time/times.h"
#include "shorty/links/link.h"
#include "shorty/links/urls/base_url.h"
#include "shorty/links/urls/target.h"

namespace shorty {

/// Leave as it is (empty), clear (holds an empty value), or set.
template <typename Value>
using Change = std::optional<std::optional<Value>>;

/// What a user asks a new or an edited link to be, unchecked. What is empty stays as it is, and
/// an empty title or password clears it.
struct LinkInput {
  std::optional<std::string> url;
  std::optional<std::string> alias;
  std::optional<std::string> user;
  std::optional<std::string> title;
  std::optional<std::vector<std::string>> tags;
  Change<TimeInput> expires;
  Change<TimeInput> starts;
  Change<std::int64_t> max_visits;
  std::optional<std::int64_t> redirect_status;
  std::optional<bool> forward_query;
  std::optional<bool> forward_path;
  std::optional<bool> disabled;
  std::optional<std::string> password;

  /// For a new link only: return an equal live link instead, if there is one.
  bool reuse = false;
  /// For a new link only: a repeat with this key returns the first one's link.
  std::string idempotency_key;
};

/// Each returns the value to store, or throws Error(invalid).
std::string accept_title(std::string_view title);
std::vector<std::string> accept_tags(const std::vector<std::string>& tags);
int accept_redirect_status(std::int64_t status);

/// The rules for what a link may hold. Thread-safe.
class LinkRules {
 public:
  LinkRules(TargetRules targets, BaseUrl base_url)
      : targets_(std::move(targets)), base_url_(std::move(base_url)) {}

  [[nodiscard]] const BaseUrl& base_url() const { return base_url_; }

  /// As TargetRules::accept, and refuses this shortener's own URLs.
  [[nodiscard]] std::string accept_target(std::string_view typed) const;

  /// Checks `input` and writes it into `link`, all but the user and the password, whose hash is
  /// the caller's to set. A new alias moves the old key to the other keys. Throws Error(invalid).
  void apply(const LinkInput& input, Link& link, UnixMs now) const;

  [[nodiscard]] LinkView view(const Link& link) const;

 private:
  TargetRules targets_;
  BaseUrl base_url_;
};

/// The hash to store, or empty text for no password. Slow. Throws Error(invalid).
std::string accept_password(std::string_view password);

/// Whether `existing` will do for a request to reuse, which would otherwise create `wanted`.
/// Passwords are left to the caller, as comparing them is slow.
bool can_reuse(const Link& existing, const Link& wanted, const LinkInput& input, UnixMs now);

}  // namespace shorty
