#include "shorty/service/accounts/enrolment.h"

#include "shorty/service/accounts/account_operations.h"
#include "shorty/service/accounts/group_operations.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/shortener.h"

namespace shorty::test {
namespace {

using Names = std::vector<std::string>;

User sign_up(Shortener& shortener, const std::string& name) {
  User user;
  shortener.store.write_in(WriteScope::accounts, [&](Tables& tables) {
    user = add_fresh_user(tables, name, false, kStart);
  });
  return user;
}

}  // namespace

TEST_CASE("a fresh user inherits nothing, and erasing a name covers all who had it") {
  Shortener shortener;
  Session& admin = shortener.session;
  const auto owner_of = [&](const std::string& key) { return admin.run(ShowLink{{key}}).user; };
  for (const std::string key : {"first", "second", "third"}) {
    sign_up(shortener, "erin");
    CHECK(admin.run(ShowUser{"erin"}).links == 0);
    shortener.create("https://example.com/", key, LinkInput().set("userId", "erin"));
    check_fails(ErrorCode::conflict, "exists", [&] { sign_up(shortener, "erin"); });
    admin.run(RemoveUser{"erin"});
  }
  CHECK(Names{owner_of("first"), owner_of("second"), owner_of("third")} ==
        Names{"erin (removed)", "erin (removed 2)", "erin"});
  admin.run(RemoveUser{.name = "erin", .erase = true});
  for (const std::string key : {"first", "second", "third"}) {
    CHECK(owner_of(key).starts_with("erased user "));
  }
}

TEST_CASE("a provider's groups are followed, and an admin's word stays") {
  Shortener shortener;
  const User erin = sign_up(shortener, "erin");
  const auto groups_after = [&](const Names& claimed) {
    shortener.store.write_in(WriteScope::accounts, [&](Tables& tables) {
      follow_provider_groups(tables, erin.id, claimed, kStart);
    });
    return shortener.session.run(ShowUser{"erin"}).groups;
  };
  CHECK(groups_after({"ops", "docs", "", "docs", "a\nb"}) == Names{"docs", "ops"});
  shortener.session.run(JoinGroup{{"ops", {"erin"}}});
  CHECK(groups_after({"ops", "sales"}) == Names{"ops", "sales"});
  CHECK(groups_after({}) == Names{"ops"});
}

}  // namespace shorty::test
