#include "shorty/transfer/import/row_rights.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/links/keys/alias.h"
#include "shorty/links/keys/lookup.h"
#include "shorty/service/accounts/authorize.h"
#include "shorty/service/accounts/enrolment.h"
#include "shorty/service/links/key_policy.h"

namespace shorty {
namespace {

/// False if none of the keys leads to a link yet.
bool check_members_keys(Tables& tables, const Caller& caller, const Link& link) {
  bool exists = false;
  for (const std::string& key : link.keys()) {
    const std::vector<KeyRow> rows = rows_around(tables.keys, link.domain_id, key);
    const auto held =
        std::find_if(rows.begin(), rows.end(), [&](const KeyRow& row) { return row.key == key; });
    if (held == rows.end()) {
      if (accept_alias(key) != key) {
        fail(ErrorCode::invalid, "the alias {} is not in Unicode's composed form", quote(key));
      }
      check_new_key(tables, caller, link, key);
      continue;
    }
    exists = true;
    const std::optional<Link> holder = tables.links.by_id(held->link.link_id);
    if (!holder || !may(caller, Permission::edit, *holder)) {
      fail(ErrorCode::conflict, "the key {} is taken", quote(key));
    }
  }
  return exists;
}

}  // namespace

void keep_to_members_fields(ImportRow& row, const std::string& member, Notes& notes) {
  Link& link = row.link;
  if (link.user != member) {
    fail(ErrorCode::denied, "the row is for the user {}, and only an admin can act for another",
         quote(link.user));
  }
  if (row.new_domain) {
    fail(ErrorCode::denied, "the domain {} is not here, and only an admin can add it",
         quote(row.new_domain->host));
  }
  const auto ignore = [&](bool is_given, std::string_view what) {
    if (!is_given || !notes.wants(what)) return;
    notes.add(what,
              fmt::format("the file's {} are ignored, since only an admin can import them", what));
  };
  ignore(std::exchange(link.id, 0) != 0, "IDs");
  ignore(link.visits > 0 || link.bots > 0 || !row.visit_counts.empty(), "visit counts");
  link.visits = link.bots = 0;
  row.visit_counts.clear();
  ignore(!link.generated_key.empty(), "generatedKey marks");
  if (std::string key = std::exchange(link.generated_key, {}); !key.empty()) {
    (link.alias.empty() ? link.alias : link.other_aliases.emplace_back()) = std::move(key);
  }
}

void check_rights(Tables& tables, const Caller& caller, ImportRow& row, UnixMs now) {
  if (row.error || row.continues || caller.role == Role::admin) return;
  const Link& link = row.link;
  try {
    if (!link.group.empty()) existing_group(tables, link.group);
    if (caller.role != Role::member || check_members_keys(tables, caller, link)) return;
    if (link.expires_at && *link.expires_at <= std::max(now, link.starts_at.value_or(now))) {
      fail(ErrorCode::invalid, "the expiry {} is in the past, or not after the start",
           format_time(*link.expires_at));
    }
    if (link.other_aliases.size() > kMaxOtherAliases) {
      fail(ErrorCode::invalid, "the link is over the limit of {} other keys", kMaxOtherAliases);
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::unavailable) throw;
    row.error = error;
  }
}

}  // namespace shorty
