#include <algorithm>
#include <deque>
#include <random>
#include <utility>

#include "shorty/base/text/text.h"
#include "shorty/service/events/history.h"
#include "shorty/service/links/domain_operations.h"
#include "shorty/service/links/link_lists.h"
#include "shorty/service/redirect/link_finder.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/shortener.h"

namespace shorty::test {
namespace {

const std::vector<std::string> kDomains{"", "one.example", "two.example"};
const std::vector<std::string> kKeys{"a", "A", "b", "c", "a/x", "d"};

/// What a link is at one revision.
struct State {
  std::string target;
  std::string title;
  /// The alias first.
  std::vector<std::string> keys;
  bool is_deleted = false;

  bool operator==(const State&) const = default;
};

struct ModelLink {
  std::string domain;
  std::vector<State> revisions;
  std::vector<std::string> actions;
  int deleted_in_step = 0;

  [[nodiscard]] const State& now() const { return revisions.back(); }
  [[nodiscard]] bool has(const std::string& key) const {
    return std::find(now().keys.begin(), now().keys.end(), key) != now().keys.end();
  }
};

/// The rules once more, as simply as they can be said. Each call gives the code of its error.
class Model {
 public:
  ModelLink* live(const LinkRef& ref) { return find(ref, false); }

  std::string create(const LinkRef& ref, const std::string& target) {
    if (is_taken(ref, nullptr)) return "conflict";
    links.push_back({ref.domain, {{target, "", {ref.key}}}, {"create"}});
    log.push_back(fmt::format("create {} {} 1", ref.domain, ref.key));
    return "no error";
  }

  template <typename Edit>
  std::string change(const LinkRef& ref, const std::string& action, const Edit& edit) {
    ModelLink* link = live(ref);
    if (link == nullptr) return "not_found";
    State next = link->now();
    edit(next);
    return move_to(*link, next, action);
  }

  std::string undo(const LinkRef& ref, std::optional<std::int64_t> to, bool only_deleted) {
    ModelLink* link = only_deleted ? nullptr : live(ref);
    if (link == nullptr) link = find(ref, true);
    if (link == nullptr) return "not_found";
    const std::int64_t revision = to.value_or(std::ssize(link->revisions) - 1);
    if (revision < 1 || revision > std::ssize(link->revisions)) return "invalid";
    return move_to(*link, State(link->revisions[static_cast<std::size_t>(revision - 1)]), "undo");
  }

  std::deque<ModelLink> links;
  std::vector<std::string> log;

 private:
  ModelLink* find(const LinkRef& ref, bool deleted) {
    ModelLink* found = nullptr;
    for (ModelLink& link : links) {
      if (link.domain != ref.domain || link.now().is_deleted != deleted || !link.has(ref.key))
        continue;
      if (found == nullptr || link.deleted_in_step > found->deleted_in_step) found = &link;
    }
    return found;
  }

  bool is_taken(const LinkRef& ref, const ModelLink* own) {
    return std::any_of(kKeys.begin(), kKeys.end(), [&](const std::string& key) {
      const ModelLink* holder = live({key, ref.domain});
      return equal_ignoring_case(key, ref.key) && holder != nullptr && holder != own;
    });
  }

  std::string move_to(ModelLink& link, const State& next, const std::string& action) {
    if (next == link.now()) return "no error";
    for (const std::string& key : next.keys) {
      if (!next.is_deleted && is_taken({key, link.domain}, &link)) return "conflict";
    }
    link.revisions.push_back(next);
    link.actions.push_back(action);
    log.push_back(
        fmt::format("{} {} {} {}", action, link.domain, next.keys[0], link.revisions.size()));
    link.deleted_in_step = static_cast<int>(log.size());
    return "no error";
  }
};

struct Trial : Shortener {
  explicit Trial(unsigned seed) : random(seed) {
    for (std::size_t i = 1; i < kDomains.size(); ++i) session.run(AddDomain{kDomains[i]});
    finder.catch_up();
  }

  const std::string& any_of(const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  }

  /// Returns what the model expects, and what happened.
  std::pair<std::string, std::string> take_a_step(int number) {
    const LinkRef ref{any_of(kKeys), any_of(kDomains)};
    const std::string text = fmt::format("https://example.com/{}", number);
    const auto result_of = [&](const auto& request) {
      return error_of([&] { session.run(request); });
    };
    const auto edited = [&](std::string_view field, const std::string& value) {
      return result_of(EditLink{ref, LinkInput().set(field, value)});
    };
    switch (random() % 8) {
      case 0:
      case 1:
        return {
            model.create(ref, text),
            result_of(CreateLink{
                LinkInput().set("longURL", text).set("alias", ref.key).set("domain", ref.domain)})};
      case 2:
        return {model.change(ref, "edit", [&](State& link) { link.target = text; }),
                edited("longURL", text)};
      case 3: {
        const std::string title = number % 2 == 0 ? "" : text;
        return {model.change(ref, "edit", [&](State& link) { link.title = title; }),
                edited("title", title)};
      }
      case 4: {
        const std::string& alias = any_of(kKeys);
        const auto rename = [&](State& link) {
          if (link.keys[0] == alias) return;
          std::erase(link.keys, alias);
          link.keys.push_back(link.keys[0]);
          link.keys[0] = alias;
        };
        return {model.change(ref, "edit", rename), edited("alias", alias)};
      }
      case 5:
        return {model.change(ref, "delete", [](State& link) { link.is_deleted = true; }),
                result_of(DeleteLink{ref})};
      default: {
        Undo undo{.link = ref, .deleted = random() % 4 == 0};
        if (random() % 3 == 0) undo.to = static_cast<std::int64_t>(1 + random() % 4);
        return {model.undo(ref, undo.to, undo.deleted), result_of(undo)};
      }
    }
  }

  void compare_key(const LinkRef& ref) {
    const ModelLink* expected = model.live(ref);
    if (expected == nullptr) {
      return check_fails(ErrorCode::not_found, "", [&] { session.run(ShowLink{ref}); });
    }
    const Link link = session.run(ShowLink{ref});
    REQUIRE(State{link.target, link.title, link.keys()} == expected->now());
    const std::string path = '/' + ref.key;
    const FoundLink visit =
        finder.fetch(service.rules().scope_of(ref.domain), split_short_path(path, ""), kStart);
    REQUIRE(visit.link != nullptr);
    REQUIRE(visit.link->target == expected->now().target);
  }

  void compare_histories() {
    for (const ModelLink& link : model.links) {
      if (link.now().is_deleted) continue;
      std::vector<std::string> actions;
      for (const HistoryEntry& entry :
           session.run(ShowHistory{{link.now().keys[0], link.domain}}).entries) {
        actions.emplace(actions.begin(), kActionNames.at(static_cast<std::size_t>(entry.action)));
      }
      REQUIRE(actions == link.actions);
    }
    std::vector<std::string> log;
    for (const LinkEvent& event : session.run(ListEvents{.limit = kMaxPageSize}).events) {
      log.push_back(fmt::format("{} {} {} {}",
                                kActionNames.at(static_cast<std::size_t>(event.action)),
                                event.domain, event.key, event.revision));
    }
    REQUIRE(log == model.log);
    const auto deleted = std::count_if(model.links.begin(), model.links.end(),
                                       [](const ModelLink& link) { return link.now().is_deleted; });
    REQUIRE(std::ssize(session.run(ListLinks{.state = "deleted", .limit = 1000}).links) == deleted);
  }

  std::mt19937 random;
  Model model;
  /// It hears of changes only through the log, as another process's would.
  LinkFinder finder{store, service.rules(), 100'000};
};

}  // namespace

TEST_CASE("links on several domains follow a simple model through changes and undos") {
  for (const unsigned seed : {1U, 2U}) {
    Trial trial(seed);
    for (int step = 0; step < 300; ++step) {
      const auto results = trial.take_a_step(step);
      REQUIRE_MESSAGE(results.second.starts_with(results.first), "seed ", seed, ", step ", step,
                      ": ", results.second, " for ", results.first);
      trial.finder.catch_up();
      const std::string& domain = trial.any_of(kDomains);
      for (const std::string& key : kKeys) trial.compare_key({key, domain});
    }
    trial.compare_histories();
    CHECK(trial.model.log.size() > 100);
  }
}

}  // namespace shorty::test
