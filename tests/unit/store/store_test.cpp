#include <map>
#include <random>
#include <thread>

#include "shorty/service/service.h"
#include "shorty/service/session.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

/// Each key, and the number of the link that it leads to.
using Model = std::map<std::string, int>;

bool conflicts(const Model& model, const std::string& alias, int link) {
  if (const auto exact = model.find(alias); exact != model.end()) return exact->second != link;
  return std::any_of(model.begin(), model.end(), [&](const auto& entry) {
    return entry.second != link && equal_ignoring_case(entry.first, alias);
  });
}

std::string target_of(int link) { return fmt::format("https://example.com/{}", link); }

}  // namespace

TEST_CASE("keys follow a simple model through random creates, renames and deletes") {
  TempStore store;
  Service service(store, store.clock(), {});
  Session session(service, {"dana", Role::admin, {}});
  const std::vector<std::string> names{"a", "A", "b", "B", "c", "d", "e"};
  std::mt19937 random(1);
  Model model;
  for (int step = 0; step < 400; ++step) {
    const std::string& key = names[random() % names.size()];
    const std::string& alias = names[random() % names.size()];
    const auto action = random() % 3;
    const int link = action == 0 ? step : model.contains(key) ? model[key] : -1;
    const std::string expected = link < 0                                       ? "not_found"
                                 : action != 2 && conflicts(model, alias, link) ? "conflict"
                                                                                : "no error";
    const std::string result = error_of([&] {
      if (action == 0) session.create_link({.url = target_of(link), .alias = alias});
      if (action == 1) session.edit_link(key, {.alias = alias});
      if (action == 2) session.delete_link(key);
    });
    REQUIRE_MESSAGE(result.starts_with(expected), "step ", step, ": ", result);
    if (expected == "no error" && action != 2) model[alias] = link;
    if (action == 2) std::erase_if(model, [&](const auto& entry) { return entry.second == link; });
    store.read([&](Tables& tables) {
      for (const std::string& name : names) {
        REQUIRE(tables.links.by_key(name).value_or(Link()).target ==
                (model.contains(name) ? target_of(model[name]) : ""));
      }
    });
  }
}

TEST_CASE("writers that share a commit succeed and fail alone") {
  TempStore store;
  std::vector<std::string> results(32);
  std::vector<std::thread> writers;
  for (std::size_t i = 0; i < results.size(); ++i) {
    writers.emplace_back([&, i] {
      results[i] = error_of([&] {
        store.write([&](Tables& tables) {
          tables.service.put_property(std::to_string(i), "set");
          if (i % 2 == 1) fail(ErrorCode::conflict, "{}", i);
        });
      });
    });
  }
  for (std::thread& writer : writers) writer.join();
  store.read([&](Tables& tables) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      CHECK(results[i] == (i % 2 == 1 ? fmt::format("conflict: {}", i) : "no error"));
      CHECK(tables.service.property(std::to_string(i)).has_value() == (i % 2 == 0));
    }
  });
}

TEST_CASE("the change log names edited keys, and says when it has been outrun") {
  TempStore store;
  Service service(store, store.clock(), {});
  Session session(service, {"dana", Role::admin, {}});
  session.create_link({.url = "a.example", .alias = "a"});
  session.edit_link("a", {.alias = "b"});
  session.edit_link("b", {.disabled = true});
  store.write([](Tables& tables) {
    const KeyChanges changes = tables.links.changes_since(1);
    CHECK(join(changes.keys, ",") == "a,b");
    CHECK(!changes.incomplete);
    const Link link = tables.links.by_key("a").value();
    for (int i = 0; i < 5001; ++i) tables.links.update(link, link);
    CHECK(tables.links.changes_since(changes.position).incomplete);
  });
}

}  // namespace shorty::test
