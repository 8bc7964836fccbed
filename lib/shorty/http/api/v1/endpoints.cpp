#include "shorty/http/api/v1/endpoints.h"

#include "shorty/base/text/text.h"
#include "shorty/service/accounts/account_operations.h"
#include "shorty/service/accounts/group_operations.h"
#include "shorty/service/accounts/identity_operations.h"
#include "shorty/service/accounts/token_operations.h"
#include "shorty/service/events/history.h"
#include "shorty/service/events/prune.h"
#include "shorty/service/links/domain_operations.h"
#include "shorty/service/links/link_lists.h"
#include "shorty/service/links/tag_operations.h"
#include "shorty/service/links/text_rewriting.h"
#include "shorty/service/reports/visit_report.h"

namespace shorty {
namespace {

using enum Endpoint::Trait;

struct Names {
  std::string_view id;
  std::string_view body_schema;
  std::string_view reply_schema;
};

template <typename Request>
Endpoint endpoint(std::string_view method, std::string_view pattern, Names names,
                  std::string_view summary, unsigned traits = 0) {
  return {typeid(Request),
          []() -> std::unique_ptr<Operation> { return std::make_unique<OperationFor<Request>>(); },
          method,
          pattern,
          names.id,
          names.body_schema,
          names.reply_schema,
          summary,
          traits};
}

}  // namespace

const std::vector<Endpoint>& all_endpoints() {
  static const std::vector<Endpoint> endpoints{
      endpoint<CreateLink>("POST", "/api/v1/links", {"createLink", "NewLink", "SavedLink"},
                           "Create a link", creates),
      endpoint<CreateLink>("POST", "/create", {"create", "NewLink", "SavedLink"}, "Create a link"),
      endpoint<ListLinks>("GET", "/api/v1/links", {"listLinks", "", "LinkPage"},
                          "List links, newest first; a member gets their own"),
      endpoint<ShowLink>("GET", "/api/v1/links/{key}", {"getLink", "", "Link"}, "Get a link"),
      endpoint<EditLink>("PATCH", "/api/v1/links/{key}", {"editLink", "LinkInput", "SavedLink"},
                         "Change a link; a field that is left out stays, and null clears one"),
      endpoint<DeleteLink>("DELETE", "/api/v1/links/{key}", {"deleteLink", "", ""},
                           "Delete a link, which undo can bring back for 30 days", once_only),
      endpoint<ShowStats>("GET", "/api/v1/links/{key}/stats", {"getStats", "", "Stats"},
                          "Get a link's visits"),
      endpoint<Resolve>("GET", "/api/v1/resolve", {"resolve", "", "Resolution"},
                        "Find where a link leads, counting no visit"),
      endpoint<RewriteText>("POST", "/api/v1/rewrite",
                            {"rewriteText", "RewriteRequest", "RewrittenText"},
                            "Shorten each URL in a text"),

      endpoint<ReportVisits>("GET", "/api/v1/stats", {"reportVisits", "", "VisitReport"},
                             "Sum the visits of the links that the caller may read"),
      endpoint<ListTags>("GET", "/api/v1/tags", {"listTags", "", "TagPage"},
                         "List tags; a member gets those of their own links"),
      endpoint<RenameTag>("PATCH", "/api/v1/tags/{name}", {"renameTag", "TagName", "Retagged"},
                          "Rename a tag; a member only on their own links", once_only),
      endpoint<RemoveTag>("DELETE", "/api/v1/tags/{name}", {"removeTag", "", "Retagged"},
                          "Take a tag off its links; a member only off their own", once_only),

      endpoint<ShowHistory>("GET", "/api/v1/links/{key}/history", {"getHistory", "", "History"},
                            "Get a link's changes, newest first"),
      endpoint<Undo>("POST", "/api/v1/links/{key}/undo", {"undo", "UndoRequest", "Link"},
                     "Revert a link's last change, or bring back a deleted link"),
      endpoint<ListEvents>("GET", "/api/v1/events", {"listEvents", "", "EventPage"},
                           "List the changes of all links, oldest first"),
      endpoint<Prune>(
          "POST", "/api/v1/prune", {"prune", "PruneRequest", "Pruned"},
          "Remove long deleted or ended links, old counts and old events (not for members)"),

      endpoint<ListDomains>("GET", "/api/v1/domains", {"listDomains", "", "Domains"},
                            "List domains"),
      endpoint<AddDomain>("POST", "/api/v1/domains", {"addDomain", "NewDomain", "Domain"},
                          "Add a domain (not for members)", creates | once_only),
      endpoint<ShowDomain>("GET", "/api/v1/domains/{host}", {"getDomain", "", "Domain"},
                           "Get a domain"),
      endpoint<EditDomain>("PATCH", "/api/v1/domains/{host}",
                           {"editDomain", "DomainInput", "Domain"},
                           "Change a domain; null or empty text clears a URL (not for members)"),
      endpoint<RemoveDomain>("DELETE", "/api/v1/domains/{host}", {"removeDomain", "", ""},
                             "Remove a domain that has no links (not for members)", once_only),

      endpoint<ListUsers>("GET", "/api/v1/users", {"listUsers", "", "Users"}, "List users",
                          admins_only),
      endpoint<AddUser>("POST", "/api/v1/users", {"addUser", "NewUser", "UserDetails"},
                        "Add a user, who gets the links of a removed user of that name",
                        admins_only | creates | once_only),
      endpoint<ShowUser>("GET", "/api/v1/users/{name}", {"getUser", "", "UserDetails"},
                         "Get a user, even a removed one", admins_only),
      endpoint<EditUser>("PATCH", "/api/v1/users/{name}", {"editUser", "Role", "User"},
                         "Change a user's role", admins_only),
      endpoint<RemoveUser>("DELETE", "/api/v1/users/{name}", {"removeUser", "", ""},
                           "Remove a user and their tokens; their links keep working",
                           admins_only | once_only),
      endpoint<JoinIdentity>(
          "POST", "/api/v1/users/{name}/identities", {"joinIdentity", "Identity", ""},
          "Let someone whom the provider knows sign in as this user", admins_only | once_only),
      endpoint<UnjoinIdentities>(
          "DELETE", "/api/v1/users/{name}/identities", {"unjoinIdentities", "", ""},
          "Let nobody sign in as this user through a provider", admins_only | once_only),

      endpoint<ListGroups>("GET", "/api/v1/groups", {"listGroups", "", "Groups"}, "List groups"),
      endpoint<AddGroup>("POST", "/api/v1/groups", {"addGroup", "NewGroup", "Group"}, "Add a group",
                         admins_only | creates | once_only),
      endpoint<RemoveGroup>("DELETE", "/api/v1/groups/{name}", {"removeGroup", "", ""},
                            "Remove a group; its links stay with their owners",
                            admins_only | once_only),
      endpoint<JoinGroup>("POST", "/api/v1/groups/{name}/join", {"joinGroup", "UserNames", "Group"},
                          "Put users in a group", admins_only),
      endpoint<LeaveGroup>("POST", "/api/v1/groups/{name}/leave",
                           {"leaveGroup", "UserNames", "Group"}, "Take users out of a group",
                           admins_only),

      endpoint<ListTokens>("GET", "/api/v1/tokens", {"listTokens", "", "Tokens"},
                           "List tokens; a member gets their own"),
      endpoint<CreateToken>("POST", "/api/v1/tokens", {"createToken", "TokenRequest", "NewToken"},
                            "Create a token; a member only for themselves", creates | once_only),
      endpoint<RevokeToken>("DELETE", "/api/v1/tokens/{id}", {"revokeToken", "", ""},
                            "Revoke a token; a member only their own", once_only),
  };
  return endpoints;
}

const Endpoint& endpoint_for(const Operation& operation) {
  for (const Endpoint& endpoint : all_endpoints()) {
    if (endpoint.type == operation.type()) return endpoint;
  }
  throw std::logic_error("this operation has no endpoint");
}

Endpoint::Place Endpoint::place_of(const Member& member) const {
  const std::size_t name_at = pattern.find('{') + 1;
  if (name_at > 0 && pattern.substr(name_at, pattern.find('}') - name_at) == member.name) {
    return Place::path;
  }
  if (member.name == kIdempotencyKey) return Place::header;
  // A domain is part of a link's name, so it stays beside the key.
  const bool names_link = member.name == "domain" && contains(pattern, "{key}");
  return body_schema.empty() || names_link ? Place::query : Place::body;
}

}  // namespace shorty
