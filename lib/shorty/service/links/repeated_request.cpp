#include "shorty/service/links/repeated_request.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/service/accounts/authorize.h"

namespace shorty {

RepeatedRequest::RepeatedRequest(const Caller& caller, std::string_view key,
                                 std::string_view content, UnixMs now)
    : caller_(&caller),
      key_(key),
      stored_key_(hash_secret(caller.user + '\n' + key_)),
      content_hash_(hash_secret(content)),
      now_(now) {
  constexpr std::size_t kMaxKeyBytes = 255;
  if (key.size() > kMaxKeyBytes) {
    fail(ErrorCode::invalid, "the Idempotency-Key is over the limit of {} bytes", kMaxKeyBytes);
  }
}

std::optional<Link> RepeatedRequest::earlier_link(Tables& tables) const {
  const auto earlier = tables.service.request(stored_key_);
  if (!earlier || earlier->made_at < now_ - kDayMs) return std::nullopt;
  if (earlier->request_hash != content_hash_) throw used_before();
  std::optional<Link> link = tables.links.by_id(earlier->link_id);
  if (!link || !may(*caller_, Permission::edit, *link)) throw link_is_gone();
  return link;
}

void RepeatedRequest::remember(Tables& tables, const Link& link) const {
  tables.service.forget_requests_before(now_ - kDayMs);
  tables.service.put_request(stored_key_, {content_hash_, link.id, now_});
}

Error RepeatedRequest::used_before() const {
  return {ErrorCode::conflict,
          fmt::format("the Idempotency-Key {} was used for another request", quote(key_))};
}

Error RepeatedRequest::link_is_gone() const {
  return {ErrorCode::gone,
          fmt::format("the link made with the Idempotency-Key {} is gone", quote(key_))};
}

}  // namespace shorty
