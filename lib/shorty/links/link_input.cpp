#include "shorty/links/link_input.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/alias.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxTitleBytes = 1024;
constexpr std::size_t kMaxPasswordBytes = 1024;
constexpr std::size_t kMaxTags = 32;
constexpr std::size_t kMaxTagBytes = 64;

void check_text(std::string_view what, std::string_view text, std::size_t max_bytes) {
  if (text.size() > max_bytes) {
    fail(ErrorCode::invalid, "{} has {} bytes, over the limit of {}", what, text.size(), max_bytes);
  }
  if (!is_utf8(text) || contains(text, '\0'))
    fail(ErrorCode::invalid, "{} is not UTF-8 text", what);
}

void rename(Link& link, const std::string& alias) {
  if (alias == link.key()) return;
  std::erase(link.other_aliases, alias);
  if (!link.alias.empty()) link.other_aliases.push_back(link.alias);
  link.alias = alias == link.generated_key ? "" : alias;
  if (link.other_aliases.size() > kMaxOtherAliases) {
    fail(ErrorCode::invalid, "the link has reached the limit of {} old aliases", kMaxOtherAliases);
  }
}

void apply_times(const LinkInput& input, Link& link, UnixMs now) {
  const auto instant = [&](const std::optional<TimeInput>& time) {
    return time ? std::optional(time->at(now)) : std::nullopt;
  };
  if (input.starts) link.starts_at = instant(*input.starts);
  if (input.expires) {
    const auto expires_at = instant(*input.expires);
    if (expires_at && *expires_at <= now && expires_at != link.expires_at) {
      fail(ErrorCode::invalid, "the expiry {} is in the past; give a later time, or one like 7d",
           format_time(*expires_at));
    }
    link.expires_at = expires_at;
  }
  if ((input.starts || input.expires) && link.starts_at && link.expires_at &&
      *link.expires_at <= *link.starts_at) {
    fail(ErrorCode::invalid, "the expiry {} is not after the start {}",
         format_time(*link.expires_at), format_time(*link.starts_at));
  }
}

bool is_relative(const Change<TimeInput>& time) { return time && *time && (*time)->relative; }

}  // namespace

std::string accept_title(std::string_view title) {
  check_text("the title", title, kMaxTitleBytes);
  return std::string(title);
}

std::vector<std::string> accept_tags(const std::vector<std::string>& tags) {
  std::vector<std::string> accepted;
  for (const std::string& typed : tags) {
    const std::string_view tag = trim(typed);
    check_text("the tag " + quote(tag), tag, kMaxTagBytes);
    if (tag.empty() || has_control(tag)) {
      fail(ErrorCode::invalid, "the tag {} is empty or has a control character", quote(tag));
    }
    if (std::find(accepted.begin(), accepted.end(), tag) == accepted.end())
      accepted.emplace_back(tag);
    if (accepted.size() > kMaxTags) {
      fail(ErrorCode::invalid, "{} tags are over the limit of {}", tags.size(), kMaxTags);
    }
  }
  return accepted;
}

int accept_redirect_status(std::int64_t status) {
  if (status != 301 && status != 302 && status != 307 && status != 308) {
    fail(ErrorCode::invalid, "the redirect status must be 301, 302, 307 or 308, not {}", status);
  }
  return static_cast<int>(status);
}

std::string accept_password(std::string_view password) {
  for_field("password", [&] { check_text("the password", password, kMaxPasswordBytes); });
  return password.empty() ? "" : hash_password(password);
}

std::string LinkRules::accept_target(std::string_view typed) const {
  std::string target = targets_.accept(typed);
  if (base_url_.is_short_url(target)) {
    fail(ErrorCode::invalid, "{} is already a short URL of this shortener; give its target",
         quote(target));
  }
  return target;
}

void LinkRules::apply(const LinkInput& input, Link& link, UnixMs now) const {
  if (input.url) link.target = for_field("longURL", [&] { return accept_target(*input.url); });
  if (input.alias && (link.key().empty() || *input.alias != link.key())) {
    for_field("alias", [&] { rename(link, accept_alias(*input.alias)); });
  }
  if (input.title) link.title = for_field("title", [&] { return accept_title(*input.title); });
  if (input.tags) link.tags = for_field("tags", [&] { return accept_tags(*input.tags); });
  for_field(input.expires ? "expirationTime" : "startTime", [&] { apply_times(input, link, now); });
  if (input.max_visits) {
    if (input.max_visits->value_or(1) < 1) {
      throw Error(ErrorCode::invalid, "the visit limit must be at least 1", "maxVisits");
    }
    link.max_visits = *input.max_visits;
  }
  if (input.redirect_status) {
    link.redirect_status =
        for_field("redirectStatus", [&] { return accept_redirect_status(*input.redirect_status); });
  }
  link.forward_query = input.forward_query.value_or(link.forward_query);
  link.forward_path = input.forward_path.value_or(link.forward_path);
  link.disabled = input.disabled.value_or(link.disabled);
}

LinkView LinkRules::view(const Link& link) const {
  return {static_cast<const LinkFields&>(link), link.key(), base_url_.short_url(link.key()),
          link.other_keys()};
}

bool can_reuse(const Link& existing, const Link& wanted, const LinkInput& input, UnixMs now) {
  const LinkState state = state_of(existing, existing.visits, now);
  if (state != LinkState::live && state != LinkState::not_started) return false;
  Destination expected = wanted;
  if (is_relative(input.expires)) expected.expires_at = existing.expires_at;
  if (is_relative(input.starts) && existing.starts_at) expected.starts_at = existing.starts_at;
  const auto& aliases = existing.other_aliases;
  const bool has_alias = wanted.alias.empty() || wanted.alias == existing.alias ||
                         std::find(aliases.begin(), aliases.end(), wanted.alias) != aliases.end();
  return expected == static_cast<const Destination&>(existing) && has_alias &&
         wanted.title == existing.title &&
         std::is_permutation(wanted.tags.begin(), wanted.tags.end(), existing.tags.begin(),
                             existing.tags.end());
}

}  // namespace shorty
