#include <map>
#include <random>

#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/store.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

/// Writes links to a few targets, mostly with rising IDs, and keeps them in a map too.
class TargetModel {
 public:
  static constexpr std::size_t kTargets = 60;

  std::size_t below(std::size_t bound) { return random_() % bound; }

  void pass_ms(std::size_t ms) { next_id_ += static_cast<std::int64_t>(ms) * kSnowflakesInAMs; }

  void add(LinkTable& table) {
    Link link = any_link();
    link.id = next_id_ += 2;
    // As from a process that took its ID earlier, and was slower to commit.
    if (below(10) == 0 && !links_.empty()) link.id = some_link().id + 1;
    if (links_.contains(link.id) || link.id > next_id_) return;
    REQUIRE(table.insert(link));
    links_[link.id] = link;
  }

  void edit_or_erase(LinkTable& table) {
    const Link before = some_link();
    if (below(2) == 0) {
      table.erase(before);
      links_.erase(before.id);
      return;
    }
    links_[before.id].target = any_link().target;
    table.update(before, links_[before.id]);
  }

  void check_a_target(LinkTable& table) {
    const Link like = any_link();
    std::vector<std::int64_t> expected;
    for (auto link = links_.rbegin(); link != links_.rend(); ++link) {
      if (link->second.target == like.target) expected.push_back(link->first);
    }
    std::vector<std::int64_t> found;
    table.find_alike(like, [&](Link& link) {
      found.push_back(link.id);
      return false;
    });
    CHECK(found == expected);
  }

  std::int64_t user_id = 0;

 private:
  Link any_link() {
    Link link{.user_id = user_id, .generated_key = "key", .user = "dana"};
    link.target = "https://example.com/" + std::to_string(below(kTargets));
    return link;
  }

  /// Half of the time, one of the newest.
  const Link& some_link() {
    const std::size_t among =
        below(2) == 0 ? links_.size() : std::min<std::size_t>(links_.size(), 30);
    return std::next(links_.rbegin(), static_cast<std::ptrdiff_t>(below(among)))->second;
  }

  std::map<std::int64_t, Link> links_;
  std::int64_t next_id_ = 0;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

}  // namespace

TEST_CASE("a target finds its links, newest first, however lately they were written") {
  TempStore store;
  TargetModel model;
  store.write([&](Tables& tables) {
    tables.accounts.enrol("dana", true, 0);
    model.user_id = tables.accounts.id_of("dana").value_or(0);
  });
  for (int round = 0; round < 60; ++round) {
    INFO("round ", round);
    model.pass_ms(round == 50 ? 5000 : model.below(900));
    store.write([&](Tables& tables) {
      for (int i = 0; i < (round == 50 ? 1200 : 10); ++i) {
        model.add(tables.links);
        if (round % 23 == 22 && i > 3) model.check_a_target(tables.links);
      }
      for (int i = 0; i < 3; ++i) model.edit_or_erase(tables.links);
    });
    store.read([&](Tables& tables) {
      for (int i = 0; i < 8; ++i) model.check_a_target(tables.links);
    });
  }
}

}  // namespace shorty::test
