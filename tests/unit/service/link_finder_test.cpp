#include <map>

#include "shorty/service/links/link_writer.h"
#include "shorty/service/redirect/cluster_finder.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/shortener.h"

namespace shorty::test {
namespace {

class MemoryCache final : public SharedCache {
 public:
  std::optional<DatedRecord> find(LinkCache::Name name) override {
    const auto found = entries.find(name.text);
    return found == entries.end() ? std::nullopt : std::optional(found->second);
  }

  void put(LinkCache::Name name, const DatedRecord& entry, std::int64_t /*life_ms*/) override {
    entries[std::string(name.text)] = entry;
  }

  std::map<std::string, DatedRecord, std::less<>> entries;
};

struct Cluster : Shortener {
  Cluster() {
    for (const char* alias : {"a", "b"}) create("https://old.example", alias);
  }

  MemoryCache shared;
};

struct Node {
  explicit Node(Cluster& cluster, std::size_t cache_bytes = 0)
      : finder(cluster.store, cluster.service.rules(), cache_bytes, cluster.store.clock(),
               {.shared_cache = &cluster.shared}) {
    finder.catch_up();
  }

  std::string target(std::string_view path) {
    const FoundLink found = finder.fetch({}, split_short_path(path, ""), kStart);
    return found.link ? found.link->target : "none";
  }

  ClusterFinder finder;
};

}  // namespace

TEST_CASE_FIXTURE(Cluster, "a shared entry serves old and new nodes until its own link changes") {
  Node first(*this);
  first.target("a");
  first.target("b");
  edit("a", "longURL", "https://new.example");
  first.finder.catch_up();
  Node second(*this);
  const auto stale = shared.entries;
  for (Node* node : {&first, &second}) {
    shared.entries = stale;
    CHECK(node->target("b") == "https://old.example");
    CHECK(node->finder.counts().shared_cache == 1);
    CHECK(node->target("a") == "https://new.example");
    CHECK(node->finder.counts().shared_cache == 1);
  }
}

TEST_CASE_FIXTURE(Cluster, "a new key takes its path from a cached link that it lies beneath") {
  edit("a", "forwardPath", true);
  Node node(*this, 10'000);
  CHECK(node.target("a/other") == "https://old.example");
  CHECK(node.target("a/menu") == "https://old.example");
  CHECK(node.finder.counts().primary == 1);
  create("https://menu.example", "a/menu");
  node.finder.catch_up();
  CHECK(node.target("a/other") == "https://old.example");
  CHECK(node.target("a/menu") == "https://menu.example");
  CHECK(node.target("a/Menu.") == "https://menu.example");
}

TEST_CASE_FIXTURE(Cluster, "an entry from before the log's reach is not believed") {
  Node keeping_up(*this);
  Node outrun(*this);
  keeping_up.target("a");
  const auto stale = shared.entries;
  session.run(DeleteLink{{"a"}});
  for (int round = 0; round < 2; ++round) {
    store.write([](Tables& tables) {
      for (int i = 0; i < kMaxNotices * 2 / 3; ++i) tables.events.append({.keys = {"b"}});
    });
    keeping_up.finder.catch_up();
  }
  outrun.finder.catch_up();
  Node late(*this);
  for (Node* node : {&keeping_up, &outrun, &late}) {
    shared.entries = stale;
    CHECK(node->target("a") == "none");
  }
}

TEST_CASE_FIXTURE(Cluster,
                  "a node doubts its memory after it stood still, not when the store does") {
  Node node(*this, 10'000);
  node.target("a");
  const auto answers_after = [&](std::int64_t pause_ms) {
    node.finder.pulse();
    store.clock().sleep_ms(pause_ms);
    return node.finder.at_hand({}, {"a"}, kStart).has_value();
  };
  for (int tick = 0; tick < 20; ++tick) REQUIRE(answers_after(200));
  CHECK(!answers_after(kSecondMs));
  CHECK(!answers_after(0));
  node.finder.catch_up();
  CHECK(answers_after(0));
  CHECK(!answers_after(kSecondMs));
  CHECK(answers_after(500));
}

}  // namespace shorty::test
