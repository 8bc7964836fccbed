#include "shorty/links/fields/link_input.h"

#include <algorithm>
#include <variant>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/links/keys/alias.h"

namespace shorty {
namespace {

void rename(Link& link, const std::string& typed) {
  // An imported key need not obey the rules for an alias, and may be given again.
  if (!typed.empty() && typed == link.key()) return;
  const std::string alias = accept_alias(typed);
  if (alias == link.key()) return;
  std::erase(link.other_aliases, alias);
  if (!link.alias.empty()) link.other_aliases.push_back(link.alias);
  link.alias = alias == link.generated_key ? "" : alias;
  if (link.other_aliases.size() > kMaxOtherAliases) {
    fail(ErrorCode::invalid, "the link has reached the limit of {} old aliases", kMaxOtherAliases);
  }
}

void check_times(const Link& link, std::optional<UnixMs> old_expiry, UnixMs now) {
  if (!link.expires_at) return;
  if (*link.expires_at <= now && link.expires_at != old_expiry) {
    fail(ErrorCode::invalid, "the expiry {} is in the past; give a later time, or one like 7d",
         format_time(*link.expires_at));
  }
  if (link.starts_at && *link.expires_at <= *link.starts_at) {
    fail(ErrorCode::invalid, "the expiry {} is not after the start {}",
         format_time(*link.expires_at), format_time(*link.starts_at));
  }
}

bool is_relative(const FieldValue* value) {
  const auto* time = std::get_if<TimeInput>(value);
  return time != nullptr && time->relative;
}

}  // namespace

LinkInput& LinkInput::set(std::string_view name, FieldValue value) {
  const LinkField* field = &link_field(name);
  const auto place = std::find_if(given_.begin(), given_.end(),
                                  [&](const Given& other) { return other.first >= field; });
  if (place != given_.end() && place->first == field) {
    place->second = std::move(value);
  } else {
    given_.emplace(place, field, std::move(value));
  }
  return *this;
}

const FieldValue* LinkInput::find(std::string_view name) const {
  const LinkField* field = &link_field(name);
  for (const Given& given : given_) {
    if (given.first == field) return &given.second;
  }
  return nullptr;
}

std::optional<std::string> LinkInput::text(std::string_view name) const {
  const FieldValue* value = find(name);
  return value != nullptr ? std::optional(field_text(*value)) : std::nullopt;
}

void LinkRules::refuse_short_url(const std::string& target) const {
  if (!domains_.is_short_url(target)) return;
  fail(ErrorCode::invalid, "{} is already a short URL of this shortener; give its target",
       quote(target));
}

std::string LinkRules::accept_target(std::string_view typed) const {
  std::string target = accept_url(typed);
  refuse_short_url(target);
  return target;
}

void LinkRules::apply(const LinkInput& input, Link& link, UnixMs now) const {
  const std::optional<UnixMs> old_expiry = link.expires_at;
  std::string_view time_given;
  for (const LinkInput::Given& given : input.given()) {
    const LinkField& field = *given.first;
    if (field.is(LinkField::by_service)) continue;
    if (field.access.type == FieldType::time && time_given.empty()) time_given = field.name;
    for_field(field.name, [&] {
      FieldValue value = given.second;
      if (field.name == "alias") return rename(link, field_text(value));
      if (field.name == "longURL") value = accept_target(field_text(value));
      if (const auto* time = std::get_if<TimeInput>(&value)) value = time->at(now);
      if (field.accept != nullptr) field.accept(value);
      field.access.set(link, std::move(value));
    });
  }
  if (!time_given.empty()) for_field(time_given, [&] { check_times(link, old_expiry, now); });
}

bool can_reuse(const Link& existing, const Link& wanted, const LinkInput& input, UnixMs now) {
  const LinkState state = state_of(existing, now);
  if (state != LinkState::live && state != LinkState::not_started) return false;
  Destination expected = wanted;
  if (is_relative(input.find("expirationTime"))) expected.expires_at = existing.expires_at;
  if (is_relative(input.find("startTime")) && existing.starts_at) {
    expected.starts_at = existing.starts_at;
  }
  const auto& aliases = existing.other_aliases;
  const bool has_alias = wanted.alias.empty() || wanted.alias == existing.alias ||
                         std::find(aliases.begin(), aliases.end(), wanted.alias) != aliases.end();
  return expected == static_cast<const Destination&>(existing) && has_alias &&
         wanted.title == existing.title &&
         std::is_permutation(wanted.tags.begin(), wanted.tags.end(), existing.tags.begin(),
                             existing.tags.end());
}

}  // namespace shorty
