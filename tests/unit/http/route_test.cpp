#include "shorty/http/routing/route.h"

#include "shorty/http/api/v1/openapi.h"
#include "tests/unit/support/check.h"

namespace shorty::test {

TEST_CASE("the OpenAPI file describes every API route, and who may call it") {
  const Json description = parse_json(openapi_text());
  for (const Route& route : all_routes()) {
    if (route.access == Access::open && !route.pattern.starts_with("/api/")) continue;
    INFO(route.method, " ", route.pattern);
    const Json* path = description.find("paths")->find(route.pattern);
    REQUIRE(path != nullptr);
    const Json* operation = path->find(to_lower(route.method));
    REQUIRE(operation != nullptr);
    CHECK((operation->find("security") != nullptr) == (route.access == Access::open));
  }
}

TEST_CASE("no route takes a path that a link could have") {
  for (const Route& route : all_routes())
    CHECK_MESSAGE(!is_link_path(route.pattern), route.pattern);
  for (const char* path : {"/r", "/api", "/r/create", "/apis", "/-", "/a/b"})
    CHECK(is_link_path(path));
}

TEST_CASE("a route's parameter is one decoded segment") {
  CHECK(match_route("HEAD", "/api/v1/links/a%2Fb/stats").parameters.get("key") == "a/b");
  CHECK(match_route("GET", "/api/v1/links/a/b").route == nullptr);
  CHECK(match_route("PUT", "/api/v1/links/a").other_methods == "GET, HEAD, PATCH, DELETE");
}

TEST_CASE("a pattern's parameters are read by name") {
  const Routes routes{{"PUT", "/api/groups/{group}/members/{user}", Access::open, Lane::loop, {}}};
  const RouteMatch match = match_route("PUT", "/api/groups/a%2Fb/members/c+d", routes);
  CHECK(match.parameters.get("group") == "a/b");
  CHECK(match.parameters.get("user") == "c+d");
  for (const char* path : {"/api/groups//members/c", "/api/groups/a/members/", "/api/groups/a",
                           "/api/groups/a/members/c/", "/api/groups/a/owners/c"}) {
    CHECK_MESSAGE(match_route("PUT", path, routes).route == nullptr, path);
  }
}

TEST_CASE("a repeated name has all its values, and the last alone") {
  const Parameters query("tag=a&other=1&tag=b+c");
  CHECK(query.all("tag") == std::vector<std::string>{"a", "b c"});
  CHECK(query.get("tag") == "b c");
  CHECK(query.all("absent").empty());
}

}  // namespace shorty::test
