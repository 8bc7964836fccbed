#include "shorty/http/routing/route.h"

#include "shorty/web/assets.h"
#include "tests/unit/support/check.h"

namespace shorty::test {

TEST_CASE("the OpenAPI file describes every API route, and who may call it") {
  const Json description = parse_json(find_asset("openapi.json").value());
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
  CHECK(match_route("HEAD", "/api/v1/links/a%2Fb/stats").parameter == "a/b");
  CHECK(match_route("GET", "/api/v1/links/a/b").route == nullptr);
  CHECK(match_route("PUT", "/api/v1/links/a").other_methods == "GET, HEAD, PATCH, DELETE");
}

}  // namespace shorty::test
