#include "shorty/service/accounts/identity_operations.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/unicode.h"
#include "shorty/service/accounts/enrolment.h"
#include "shorty/service/accounts/outside_sign_ins.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

void check_form(const JoinIdentity& request) {
  const bool is_named = !request.issuer.empty() && !request.subject.empty();
  if (request.from.empty() ? !is_named : !(request.issuer + request.subject).empty())
    fail(ErrorCode::invalid, "give both the issuer and the subject, or else the user to take from");
  for (const std::string& text : {request.issuer, request.subject}) {
    if (text.size() > kMaxIdentityBytes || !is_utf8(text) || has_control(text)) {
      fail(ErrorCode::invalid, "an issuer or subject is up to {} bytes of printable text, not {}",
           kMaxIdentityBytes, quote(text));
    }
  }
}

void require_some(std::int64_t identities, const User& user) {
  if (identities == 0)
    fail(ErrorCode::not_found, "{} does not sign in through a provider", quote(user.name));
}

}  // namespace

Members members_of(JoinIdentity& request) {
  return {member("name", request.name, "A user's name."),
          member("issuer", request.issuer, "The provider, as in the setting oidc-issuer.")
              .with(Member::omitted),
          member("subject", request.subject, "The provider's ID of the person.")
              .with(Member::omitted | Member::or_number),
          member("from", request.from, "In place of those two: the user whose identities move.")
              .with(Member::omitted)};
}

Done perform(Session& session, const JoinIdentity& request) {
  session.caller().require_admin("join a sign-in to a user");
  check_form(request);
  User user;
  const auto find = [&](Tables& tables) { user = existing_user(tables, request.name); };
  change_accounts(session.store(), find, [&](Tables& tables) {
    find(tables);
    std::int64_t former_id = user.id;
    if (request.from.empty()) {
      const Identity identity{request.issuer, request.subject};
      const JoinedUser before = tables.identities.user_of(identity).value_or(JoinedUser{user.id});
      tables.identities.put(identity, {user.id, before.last_sign_in});
      former_id = before.user_id;
    } else {
      const User former = for_field("from", [&] { return existing_user(tables, request.from); });
      require_some(tables.identities.move_all(former.id, user.id), former);
      former_id = former.id;
    }
    if (former_id != user.id) tables.accounts.remove_token(sign_in_token_id(former_id));
  });
  return {};
}

Members members_of(UnjoinIdentities& request) {
  return {member("name", request.name, "A user's name.")};
}

Done perform(Session& session, const UnjoinIdentities& request) {
  session.caller().require_admin("take a sign-in from a user");
  User user;
  const auto find = [&](Tables& tables) { user = existing_user(tables, request.name); };
  change_accounts(session.store(), find, [&](Tables& tables) {
    find(tables);
    require_some(tables.identities.remove_all(user.id), user);
    tables.accounts.remove_token(sign_in_token_id(user.id));
  });
  return {};
}

}  // namespace shorty
