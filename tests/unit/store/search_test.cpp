#include <map>
#include <random>

#include "shorty/links/search/searched_text.h"
#include "shorty/service/store.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

/// Writes links with any IDs, and keeps them in a map too.
class SearchModel {
 public:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  void change_one(LinkTable& table, bool append) {
    const auto any_id = static_cast<std::int64_t>(1 + below(6000));
    Link link{.id = append && !links.empty() ? links.rbegin()->first + 3 : any_id};
    link.user_id = static_cast<std::int64_t>(below(2));
    link.generated_key = word(7);
    link.target = "https://example.com/" + word(below(50) == 0 ? 6000 : below(80));
    if (below(2) == 0) link.tags = {"tagged"};
    const auto old = links.find(link.id);
    if (old == links.end()) {
      REQUIRE(table.insert(link));
    } else if (below(2) == 0) {
      table.update(old->second, link);
    } else {
      table.erase(old->second);
      links.erase(old);
      return;
    }
    links[link.id] = link;
  }

  std::map<std::int64_t, Link> links;

 private:
  std::string word(std::size_t length) {
    std::string text;
    while (text.size() < length) text += static_cast<char>('a' + below(26));
    return text;
  }

  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

std::vector<std::int64_t> all_pages(LinkTable& table, LinkFilter filter) {
  std::vector<std::int64_t> ids;
  for (auto page = table.list(filter); !page.empty(); page = table.list(filter)) {
    CHECK(std::ssize(page) <= filter.limit);
    for (const Link& link : page) ids.push_back(link.id);
    filter.after_id = ids.back();
  }
  return ids;
}

}  // namespace

TEST_CASE("a search finds what reading every link finds, after any writes") {
  TempStore store;
  SearchModel model;
  for (int round = 0; round < 12; ++round) {
    store.write([&](Tables& tables) {
      for (int i = 0; i < 300; ++i) model.change_one(tables.links, round % 3 == 0);
    });
    for (int i = 0; i < 16; ++i) {
      const auto some = static_cast<std::ptrdiff_t>(model.below(model.links.size()));
      const std::string& target = std::next(model.links.begin(), some)->second.target;
      LinkFilter filter{.search = target.substr(target.size() - 2 - model.below(8)),
                        .tag = model.below(4) == 0 ? "tagged" : "",
                        .oldest_first = i % 2 == 0,
                        .limit = 40};
      if (model.below(4) == 0) filter.user_id = 1;
      std::vector<std::int64_t> expected;
      for (const auto& [id, link] : model.links) {
        const std::string text = link.target + ' ' + link.key() + ' ' + join(link.tags, " ");
        if (!filter.admits(link) || !contains(text, filter.search)) continue;
        expected.insert(filter.oldest_first ? expected.end() : expected.begin(), id);
      }
      INFO("round ", round, ", searching for ", filter.search);
      store.read([&](Tables& tables) { CHECK(all_pages(tables.links, filter) == expected); });
    }
  }
}

TEST_CASE("only an editor's search sees a protected target, or one behind a secret rule") {
  Link link{.alias = "name"};
  link.target = "https://main.example/";
  link.rules =
      RuleList({"device=ios https://open.example/", "ip=10.0.0.0/8 https://inner.example/"});
  const auto finds = [&](std::string_view part, bool is_editor) {
    SearchedText text;
    text.add_link(link, is_editor);
    return text.holds(part);
  };
  CHECK((finds("main.", false) && finds("open.", false) && finds("inner.", true)));
  CHECK_FALSE(finds("inner.", false));
  link.confirm = true;
  CHECK((finds("name", false) && finds("main.", true)));
  CHECK_FALSE((finds("main.", false) || finds("open.", false)));
}

}  // namespace shorty::test
