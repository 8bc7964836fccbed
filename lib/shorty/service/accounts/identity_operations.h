#pragma once

#include <string>

#include "shorty/service/links/link_operations.h"

namespace shorty {

/// Lets an identity sign in as an existing user. It is named by its issuer and subject, or by the
/// user that it signs in as now.
struct JoinIdentity {
  using Reply = Done;
  std::string name;
  std::string issuer;
  std::string subject;
  std::string from;
};
Members members_of(JoinIdentity& request);
Done perform(Session& session, const JoinIdentity& request);

/// Takes all identities from a user, and ends their sign-ins.
struct UnjoinIdentities {
  using Reply = Done;
  std::string name;
};
Members members_of(UnjoinIdentities& request);
Done perform(Session& session, const UnjoinIdentities& request);

}  // namespace shorty
