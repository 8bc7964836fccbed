#include "shorty/service/redirect/link_finder.h"

#include <map>

#include "shorty/service/session.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

class MemoryCache final : public SharedCache {
 public:
  std::optional<DatedDestination> find(std::string_view key) override {
    const auto found = entries.find(key);
    return found == entries.end() ? std::nullopt : std::optional(found->second);
  }

  void put(std::string_view key, const DatedDestination& entry, std::int64_t /*life_ms*/) override {
    entries[std::string(key)] = entry;
  }

  std::map<std::string, DatedDestination, std::less<>> entries;
};

struct Node {
  Node(TempStore& store, MemoryCache& shared)
      : service(store, store.clock(), {}), finder(service, {.shared_cache = &shared}) {
    service.changes().catch_up();
  }

  std::string target(std::string_view key) {
    const LinkCache::Value link = finder.fetch(key, kStart);
    return link ? link->target : "none";
  }

  Service service;
  LinkFinder finder;
};

struct Cluster {
  Cluster() {
    store.set_remote();
    for (const char* alias : {"a", "b"})
      session.create_link({.url = "https://old.example", .alias = alias});
  }

  TempStore store;
  MemoryCache shared;
  Service service{store, store.clock(), {}};
  Session session{service, {"dana", Role::admin, {}}};
};

}  // namespace

TEST_CASE_FIXTURE(Cluster, "a shared entry serves old and new nodes until its own link changes") {
  Node first(store, shared);
  first.target("a");
  first.target("b");
  session.edit_link("a", {.url = "https://new.example"});
  first.service.changes().catch_up();
  Node second(store, shared);
  const auto stale = shared.entries;
  for (Node* node : {&first, &second}) {
    shared.entries = stale;
    CHECK(node->target("b") == "https://old.example");
    CHECK(node->finder.counts().shared_cache == 1);
    CHECK(node->target("a") == "https://new.example");
    CHECK(node->finder.counts().shared_cache == 1);
  }
}

TEST_CASE_FIXTURE(Cluster, "an entry from before the change log's reach is not believed") {
  Node keeping_up(store, shared);
  Node outrun(store, shared);
  keeping_up.target("a");
  const auto stale = shared.entries;
  session.delete_link("a");
  for (int round = 0; round < 2; ++round) {
    store.write([](Tables& tables) {
      Link link = tables.links.by_key("b").value();
      link.other_aliases.assign(kChangesKept * 2 / 3, "b");
      tables.links.update(link, tables.links.by_key("b").value());
    });
    keeping_up.service.changes().catch_up();
  }
  outrun.service.changes().catch_up();
  Node late(store, shared);
  for (Node* node : {&keeping_up, &outrun, &late}) {
    shared.entries = stale;
    CHECK(node->target("a") == "none");
  }
}

TEST_CASE_FIXTURE(Cluster,
                  "a node doubts its memory after it stood still, not when the store does") {
  Service cached(store, store.clock(), {.cache_bytes = 10'000});
  ChangeFeed& changes = cached.changes();
  LinkFinder finder(cached, {});
  changes.catch_up();
  finder.fetch("a", kStart);
  const auto answers_after = [&](std::int64_t pause_ms) {
    changes.pulse();
    store.clock().sleep_ms(pause_ms);
    return finder.at_hand("a", kStart) != nullptr;
  };
  for (int tick = 0; tick < 20; ++tick) REQUIRE(answers_after(200));
  CHECK(!answers_after(kSecondMs));
  CHECK(!answers_after(0));
  changes.catch_up();
  CHECK(answers_after(0));
  CHECK(!answers_after(kSecondMs));
  CHECK(answers_after(500));
}

}  // namespace shorty::test
