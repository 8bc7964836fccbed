#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "shorty/base/error.h"
#include "shorty/base/json/json_form.h"
#include "shorty/links/fields/link_json.h"
#include "shorty/links/fields/partial_edit.h"
#include "shorty/stats/visits.h"

namespace shorty {

class Session;

/// The reply of an operation that has nothing to say.
struct Done {};
inline Members members_of(Done& /*done*/) { return {}; }

/// A link that was just written, and what its user should hear about it.
struct SavedLink : Link {
  std::vector<std::string> warnings;
  /// Its owner was no user until now, which is how a mistyped name shows.
  bool has_new_owner = false;
  /// After a dry run: an object like the changes of a history's entry.
  Json changes;
};
Members members_of(SavedLink& link);
std::string to_json(const SavedLink& link);

/// Adds the warnings about what `input` has set.
void add_warnings(SavedLink& link, const LinkInput& input);

/// A request's members for the link that it names.
Members members_of(LinkRef& link);

/// The member for a request's Idempotency-Key, which HTTP carries as a header.
inline constexpr std::string_view kIdempotencyKey = "Idempotency-Key";
Member idempotency_member(std::string& key);

struct CreateLink {
  using Reply = SavedLink;
  LinkInput input;
  /// Return an equal live link instead, if there is one.
  bool reuse = false;
  std::string idempotency_key;
};
Members members_of(CreateLink& request);
SavedLink perform(Session& session, const CreateLink& request);

using Created = std::variant<SavedLink, Error>;

struct ShowLink {
  using Reply = Link;
  LinkRef link;
};
Members members_of(ShowLink& request);
Link perform(Session& session, const ShowLink& request);

struct EditLink {
  using Reply = SavedLink;
  LinkRef link;
  LinkInput input;
  /// It is refused, but for the value false, so that a client can send one body for both.
  bool reuse = false;
  PartialEdit partial;
  bool dry_run = false;
};
Members members_of(EditLink& request);
SavedLink perform(Session& session, const EditLink& request);

struct DeleteLink {
  using Reply = Done;
  LinkRef link;
  bool forever = false;
  /// With `forever`: the newest deleted link of that key, and never a live one.
  bool deleted = false;
};
Members members_of(DeleteLink& request);
Done perform(Session& session, const DeleteLink& request);

struct Resolution {
  std::string key;
  std::string short_url;
  std::string target;
  /// The number of the rule that gave the target, from 1, and its conditions; 0 for none.
  std::int64_t rule = 0;
  std::string conditions;
};
Members members_of(Resolution& resolution);

/// Forgives as a redirect does, and counts no visit.
struct Resolve {
  using Reply = Resolution;
  LinkRef link;
  /// As ImaginedVisitor reads it.
  std::string visitor;
};
Members members_of(Resolve& request);
Resolution perform(Session& session, const Resolve& request);

Members members_of(LinkStats::Day& day);
Members members_of(LinkStats::Share& share);
Members members_of(LinkStats& stats);
Members members_of(Period& period);

struct ShowStats {
  using Reply = LinkStats;
  LinkRef link;
  Period period;
};
Members members_of(ShowStats& request);
LinkStats perform(Session& session, const ShowStats& request);

}  // namespace shorty
