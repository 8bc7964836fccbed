
#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/links/keys/spelling.h"
#include "shorty/service/accounts/authorize.h"
#include "shorty/service/links/key_policy.h"
#include "shorty/service/links/link_holders.h"
#include "shorty/service/links/link_writer.h"
#include "shorty/service/links/repeated_request.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

/// One request on its way to the store.
struct Draft {
  const CreateLink* request = nullptr;
  /// In its place among the results, since moving it there later would be slow for a large batch.
  SavedLink& link;
  std::optional<RepeatedRequest> repeat;
  /// What the first such request made. Apart from `link`, which a second run may need again.
  std::unique_ptr<Link> earlier_link;
  std::optional<Error> error;
  enum class Stage { pending, inserted, reused, replayed } stage = Stage::pending;

  [[nodiscard]] bool is_pending() const { return !error && stage == Stage::pending; }
};

bool has_same_password(const Link& link, const LinkInput& input) {
  const std::string password = input.text("password").value_or("");
  return password.empty() ? !link.has_password : password_matches(password, link.password_hash);
}

/// What a repeat must equal. Hashes of this text are stored, so its members keep their order.
std::string content_of(CreateLink request) {
  // A quick hash of the password would undo its slow one.
  if (request.input.find("password") != nullptr) request.input.set("password", "");
  request.idempotency_key.clear();
  Members members = members_of(request);
  std::swap(members.at(1), members.at(2));
  return write_members(members);
}

/// A key's stem, and the key.
using PlacedKey = std::pair<std::int64_t, std::string>;

/// The store takes many keys far faster in the order of its index, which tells a guesser nothing.
std::vector<PlacedKey> in_stored_order(std::vector<std::string> keys) {
  std::vector<PlacedKey> placed;
  placed.reserve(keys.size());
  for (std::string& key : keys) placed.emplace_back(place_of(key).stem, std::move(key));
  std::sort(placed.begin(), placed.end());
  return placed;
}

/// Hashing a password is slow, so none of it happens inside the transaction.
class Creation {
 public:
  explicit Creation(const Session& session)
      : session_(session),
        service_(session.service()),
        caller_(session.caller()),
        rules_(service_.rules().recent()),
        now_(session.now()) {}

  Draft draft(const CreateLink& request, Created& result) {
    Draft draft{.request = &request, .link = std::get<SavedLink>(result)};
    try {
      if (!request.idempotency_key.empty()) {
        draft.repeat.emplace(caller_, request.idempotency_key, content_of(request), now_);
      }
      fill(draft);
    } catch (const Error& error) {
      draft.error = error;
      replay_despite_error(draft);
    }
    return draft;
  }

  /// A draft whose generated key or ID is taken stays pending, for another round.
  void store(const std::vector<Draft*>& drafts) {
    try {
      assign_ids_and_keys(drafts);
      const bool needs_no_rival = std::any_of(drafts.begin(), drafts.end(), [](const Draft* draft) {
        return draft->request->reuse || !draft->link.alias.empty();
      });
      const WriteScope scope = needs_no_rival ? WriteScope::links : WriteScope::new_links;
      session_.write_links(scope, [&](Tables& tables, LinkWriter& writer) {
        reused_.clear();
        checked_domain_ = kDefaultDomain;
        for (Draft* draft : drafts) store_one(tables, writer, *draft);
      });
    } catch (const Error& error) {
      for (Draft* draft : drafts) draft->error = error;
    }
  }

  /// Completes its link, or returns the error that is to take the link's place.
  std::optional<Error> finish(Draft& draft) const {
    if (draft.error) return draft.error;
    if (draft.stage == Draft::Stage::replayed) {
      if (!has_same_password(*draft.earlier_link, draft.request->input)) {
        return draft.repeat->used_before();
      }
      draft.link = {std::move(*draft.earlier_link), {}};
    }
    if (draft.stage == Draft::Stage::inserted) ++service_.counts().links_created;
    rules_->domains().name(draft.link);
    add_warnings(draft.link, draft.request->input);
    return std::nullopt;
  }

 private:
  void fill(Draft& draft) {
    const LinkInput& input = draft.request->input;
    Link& link = draft.link;
    if (input.find("longURL") == nullptr) {
      throw Error(ErrorCode::invalid, "longURL is missing", "longURL");
    }
    link.user = accept_owner(caller_, input.text("userId").value_or(caller_.user));
    link.created_at = now_;
    if (const auto domain = input.text("domain")) {
      if (!std::exchange(has_fresh_rules_, true)) rules_ = service_.rules().read();
      link.domain_id = rules_->domains().named(*domain).id;
    }
    link.shared = service_.shares_by_default();
    rules_->apply(input, link, now_);
    if (const auto group = input.text("group"); group && !group->empty()) {
      session_.store().read_briefly([&](Tables& tables) { set_group(tables, link, *group); });
    }
    if (const auto password = input.text("password")) {
      link_field("passwordHash").access.set(link, accept_password(*password));
    }
    if (draft.request->reuse && link.has_password) adopt_equal_hash(draft);
  }

  /// Takes the hash of a recent equal link with the same password, so that reuse can compare text.
  void adopt_equal_hash(Draft& draft) const {
    constexpr std::size_t kMostHashesTried = 8;
    std::vector<Link> links;
    session_.store().read([&](Tables& tables) {
      tables.links.find_alike(draft.link, [&](Link& link) {
        if (can_reuse(link, draft.link, draft.request->input, now_))
          links.push_back(std::move(link));
        return links.size() == kMostHashesTried;
      });
    });
    for (const Link& link : links) {
      if (!has_same_password(link, draft.request->input)) continue;
      draft.link.password_hash = link.password_hash;
      return;
    }
  }

  /// A request that was good the first time may not be now: its expiry may have passed.
  void replay_despite_error(Draft& draft) const {
    if (!draft.repeat) return;
    try {
      session_.store().read([&](Tables& tables) {
        if (replay(tables, draft)) draft.error.reset();
      });
    } catch (const Error&) {
      // It is no repeat, so its own error stands.
    }
  }

  void assign_ids_and_keys(const std::vector<Draft*>& drafts) {
    // IDs first: they refuse a wrong clock, which would otherwise move the key counter.
    const std::vector<std::int64_t> ids = service_.ids().link_ids(drafts.size());
    const auto needs_key = [](const Draft* draft) { return draft->link.alias.empty(); };
    std::vector<PlacedKey> keys = in_stored_order(service_.keys().take(
        static_cast<std::size_t>(std::count_if(drafts.begin(), drafts.end(), needs_key))));
    auto key = keys.begin();
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      drafts[i]->link.id = ids[i];
      if (needs_key(drafts[i])) drafts[i]->link.generated_key = std::move((key++)->second);
    }
  }

  void store_one(Tables& tables, LinkWriter& writer, Draft& draft) {
    // The store may have undone a first run.
    draft.stage = Draft::Stage::pending;
    draft.error.reset();
    try {
      if (draft.repeat) draft.repeat->hold(tables);
      if (replay(tables, draft)) return;
      if (!reuse(tables, draft) && !insert(tables, writer, draft)) return;
      if (draft.repeat) draft.repeat->remember(tables, draft.link);
    } catch (const Error& error) {
      // Only a storage failure can have left something half written.
      if (error.code() == ErrorCode::unavailable) throw;
      draft.error = error;
    }
  }

  static bool replay(Tables& tables, Draft& draft) {
    std::optional<Link> link = draft.repeat ? draft.repeat->earlier_link(tables) : std::nullopt;
    if (!link) return false;
    if (link->deleted_at) throw draft.repeat->link_is_gone();
    draft.earlier_link = std::make_unique<Link>(std::move(*link));
    draft.stage = Draft::Stage::replayed;
    return true;
  }

  bool reuse(Tables& tables, Draft& draft) {
    if (!draft.request->reuse) return false;
    const Link& wanted = draft.link;
    const auto will_do = [&](const Link& link) {
      return link.user == wanted.user && link.domain_id == wanted.domain_id &&
             link.password_hash == wanted.password_hash &&
             can_reuse(link, wanted, draft.request->input, now_);
    };
    // Lines that repeat a target would each read all of its other links again.
    auto found = reused_.find(wanted.target);
    if (found == reused_.end() || !will_do(found->second)) {
      found = reused_.end();
      tables.links.find_alike(wanted, [&](Link& link) {
        if (will_do(link)) found = reused_.insert_or_assign(wanted.target, std::move(link)).first;
        return found != reused_.end();
      });
    }
    if (found == reused_.end()) return false;
    draft.link = {found->second, {}};
    draft.stage = Draft::Stage::reused;
    return true;
  }

  bool insert(Tables& tables, LinkWriter& writer, Draft& draft) {
    SavedLink& link = draft.link;
    require_domain(tables, link.domain_id);
    if (!link.alias.empty()) check_new_key(tables, caller_, link, link.alias);
    link.has_new_owner |= writer.set_owner(link) && link.user != caller_.user;
    if (writer.add(link, Action::create) != LinkWriter::Added::added) return false;
    draft.stage = Draft::Stage::inserted;
    return true;
  }

  void require_domain(Tables& tables, std::int64_t id) {
    if (id == kDefaultDomain || id == checked_domain_) return;
    if (service_.rules().in(tables)->domains().with_id(id) == nullptr) {
      throw Error(ErrorCode::not_found, "the domain has just been removed", "domain");
    }
    checked_domain_ = id;
  }

  const Session& session_;
  Service& service_;
  const Caller& caller_;
  CurrentRules::Rules rules_;
  bool has_fresh_rules_ = false;
  const UnixMs now_;
  std::int64_t checked_domain_ = kDefaultDomain;
  /// By target.
  StringMap<Link> reused_;
};

}  // namespace

std::vector<Created> Session::create_links(std::span<const CreateLink> requests) {
  Creation creation(*this);
  // Reserved, so that no link moves.
  std::vector<Created> results;
  results.reserve(requests.size());
  std::vector<Draft> drafts;
  drafts.reserve(requests.size());
  for (const CreateLink& request : requests)
    drafts.push_back(creation.draft(request, results.emplace_back()));

  while (true) {
    std::vector<Draft*> pending;
    for (Draft& draft : drafts) {
      if (draft.is_pending()) pending.push_back(&draft);
    }
    if (pending.empty()) break;
    creation.store(pending);
  }

  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (std::optional<Error> error = creation.finish(drafts[i])) results[i] = std::move(*error);
  }
  return results;
}

}  // namespace shorty
