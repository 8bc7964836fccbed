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

TEST_CASE("a store that was never written reads as empty, and a failed write leaves nothing") {
  TempStore store;
  const auto property = [&] {
    std::string value;
    store.read([&](Tables& tables) { value = tables.service.property("a").value_or("none"); });
    return value;
  };
  CHECK(property() == "none");
  check_fails(ErrorCode::unavailable, "", [&] {
    store.write([](Tables& tables) {
      tables.service.put_property("a", "set");
      for (int twice = 0; twice < 2; ++twice) tables.visits.insert_count({1, 1, "", "", "", 1});
    });
  });
  CHECK(property() == "none");
  store.write([](Tables& tables) { tables.service.put_property("a", "set"); });
  CHECK(property() == "set");
}

TEST_CASE("a search ignores letter case in every script, and has no wildcards") {
  TempStore store;
  Service service(store, store.clock(), {});
  Session session(service, {"dana", Role::admin, {}});
  session.create_link({.url = "a.example/Path", .alias = "Straße", .title = "ΟΔΟΣ 100%"});
  session.create_link({.url = "b.example", .alias = "b", .title = "Cafe\u0301 it's"});
  const std::map<std::string, std::string> found_by{{"pATH", "Straße"},
                                                    {"STRASSE", "Straße"},
                                                    {"οδοσ", "Straße"},
                                                    {"%", "Straße"},
                                                    {"_", ""},
                                                    {"CAFÉ", "b"},
                                                    {"'", "b"},
                                                    {"\\", ""},
                                                    {"EXAMPLE", "bStraße"}};
  for (const auto& entry : found_by) {
    std::string keys;
    for (const LinkView& link : session.list_links({.search = entry.first}).links) keys += link.key;
    CHECK_MESSAGE(keys == entry.second, entry.first);
  }
}

TEST_CASE("visits add up, and referrers past a day's limit are folded into one") {
  TempStore store;
  Service service(store, store.clock(), {});
  const std::int64_t id =
      Session(service, {"dana", Role::admin, {}}).create_link({.url = "a.example"}).id;
  const auto add = [&](const std::vector<VisitCount>& counts) {
    store.write_in(WriteScope::visits,
                   [&](Tables& tables) { store_visits(tables.visits, counts); });
  };
  std::vector<VisitCount> counts(kMaxKindsPerDay + 5, {id, 7, "", "B", "S", 2});
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i].referrer = fmt::format("r{:03}", i);
  add(counts);
  add({{id, 7, "r000", "B", "S", 1},
       {id, 7, "late", "B", "S", 1},
       {id, 7, "", "", "", 4},
       {id, 8, "late", "B", "S", 1},
       {id + 1, 7, "", "B", "S", 1}});
  store.read([&](Tables& tables) {
    const std::vector<VisitCount> stored = tables.visits.counts(id, 0);
    REQUIRE(stored.size() == kMaxKindsPerDay + 3);
    CHECK(stored[0] == VisitCount{id, 7, "", "", "", 4});
    CHECK(stored[1] == VisitCount{id, 7, "(other)", "B", "S", 11});
    CHECK(stored[2] == VisitCount{id, 7, "r000", "B", "S", 3});
    CHECK(stored[kMaxKindsPerDay + 1].referrer == "r199");
    CHECK(stored.back() == VisitCount{id, 8, "late", "B", "S", 1});
    CHECK(tables.visits.totals(id).visits == 413);
    CHECK(tables.visits.totals(id).bots == 4);
    CHECK(tables.visits.totals(id + 1).visits == 0);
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
