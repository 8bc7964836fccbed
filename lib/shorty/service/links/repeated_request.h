#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shorty/accounts/accounts.h"
#include "shorty/base/error.h"
#include "shorty/service/store.h"

namespace shorty {

/// A request with an Idempotency-Key. For a day, its repeats give the link that it gave.
class RepeatedRequest {
 public:
  /// `content` tells it from another request with the same key. Throws Error(invalid).
  RepeatedRequest(const Caller& caller, std::string_view key, std::string_view content, UnixMs now);

  /// The link of an earlier one. In a write, hold must come first. Throws Error(conflict) if that
  /// was another request, and Error(gone) if its link is no longer the caller's to see.
  [[nodiscard]] std::optional<Link> earlier_link(Tables& tables) const;

  /// Waits for a repeat that is being written at the same time.
  void hold(Tables& tables) const { tables.service.hold_request(stored_key_); }
  void remember(Tables& tables, const Link& link) const;

  [[nodiscard]] Error used_before() const;
  [[nodiscard]] Error link_is_gone() const;

 private:
  const Caller* caller_;
  std::string key_;
  std::string stored_key_;
  std::string content_hash_;
  UnixMs now_;
};

}  // namespace shorty
