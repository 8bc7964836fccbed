#include "shorty/base/flat_map.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

namespace shorty::test {

TEST_CASE("a flat map agrees with a set, even when most hashes collide") {
  std::mt19937 random(1);
  for (const std::uint64_t hashes : {3U, 40U, 1000U}) {
    FlatMap<std::uint64_t> map;
    std::set<std::uint64_t> model;
    for (int step = 0; step < 5000; ++step) {
      const std::uint64_t item = random() % 120;
      const auto matches = [&](std::uint64_t other) { return other == item; };
      REQUIRE((map.find(item % hashes, matches) != nullptr) == model.contains(item));
      if (model.insert(item).second) {
        map.insert(item % hashes, item);
      } else {
        model.erase(item);
        map.erase(item % hashes, matches);
      }
    }
    CHECK(map.size() == model.size());
    const std::vector<std::uint64_t> items = map.take_all();
    CHECK((std::set(items.begin(), items.end()) == model));
  }
}

}  // namespace shorty::test
