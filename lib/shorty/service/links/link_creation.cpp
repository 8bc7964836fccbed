#include "shorty/service/links/link_creation.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/service/links/link_json.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxIdempotencyKeyBytes = 255;

/// One input on its way to the store.
struct Draft {
  const LinkInput* input = nullptr;
  Link link;
  std::optional<Error> error;
  enum class Stage { pending, inserted, reused, replayed } stage = Stage::pending;

  [[nodiscard]] bool is_pending() const { return !error && stage == Stage::pending; }
};

Error key_used_before(std::string_view key) {
  return {ErrorCode::conflict,
          fmt::format("the Idempotency-Key {} was used for another request", quote(key))};
}

bool has_same_password(const Link& link, const LinkInput& input) {
  const std::string password = input.password.value_or("");
  return password.empty() ? !link.has_password : password_matches(password, link.password_hash);
}

/// Hashing a password is slow, so none of it happens inside the transaction.
class Creation {
 public:
  Creation(Service& service, const Caller& caller)
      : service_(service), caller_(caller), rules_(service.rules()), now_(service.clock().now()) {}

  Draft draft(const LinkInput& input) const {
    Draft draft{.input = &input, .link = {}, .error = {}};
    try {
      if (!input.url) throw Error(ErrorCode::invalid, "longURL is missing", "longURL");
      if (input.idempotency_key.size() > kMaxIdempotencyKeyBytes) {
        fail(ErrorCode::invalid, "the Idempotency-Key is over the limit of {} bytes",
             kMaxIdempotencyKeyBytes);
      }
      draft.link.user = accept_owner(caller_, input.user.value_or(caller_.user));
      draft.link.created_at = now_;
      rules_.apply(input, draft.link, now_);
      if (input.password) draft.link.password_hash = accept_password(*input.password);
      draft.link.has_password = !draft.link.password_hash.empty();
      if (input.reuse && draft.link.has_password) adopt_equal_hash(draft);
    } catch (const Error& error) {
      draft.error = error;
      replay_despite_error(draft);
    }
    return draft;
  }

  /// A draft whose generated key is an alias already stays pending, for another round.
  void store(const std::vector<Draft*>& drafts) {
    try {
      assign_ids_and_keys(drafts);
      const bool needs_no_rival = std::any_of(drafts.begin(), drafts.end(), [](const Draft* draft) {
        return draft->input->reuse || !draft->link.alias.empty();
      });
      const WriteScope scope = needs_no_rival ? WriteScope::general : WriteScope::new_links;
      service_.store().write_in(scope, [&](Tables& tables) {
        known_user_.clear();
        for (Draft* draft : drafts) store_one(tables, *draft);
      });
    } catch (const Error& error) {
      for (Draft* draft : drafts) draft->error = error;
    }
  }

 private:
  /// Takes the hash of a recent equal link with the same password, so that reuse can compare text.
  void adopt_equal_hash(Draft& draft) const {
    std::vector<Link> links;
    service_.store().read([&](Tables& tables) {
      links = tables.links.by_target(draft.link.target, draft.link.user);
    });
    int tries_left = 8;
    for (const Link& link : links) {
      if (!can_reuse(link, draft.link, *draft.input, now_)) continue;
      if (tries_left-- == 0) return;
      if (!has_same_password(link, *draft.input)) continue;
      draft.link.password_hash = link.password_hash;
      return;
    }
  }

  /// A request that was good the first time may not be now: its expiry may have passed.
  void replay_despite_error(Draft& draft) const {
    if (draft.input->idempotency_key.empty()) return;
    try {
      service_.store().read([&](Tables& tables) {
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
    std::vector<std::string> keys = service_.keys().take(
        static_cast<std::size_t>(std::count_if(drafts.begin(), drafts.end(), needs_key)));
    auto key = keys.begin();
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      drafts[i]->link.id = ids[i];
      if (needs_key(drafts[i])) drafts[i]->link.generated_key = std::move(*key++);
    }
  }

  void store_one(Tables& tables, Draft& draft) {
    try {
      if (!draft.input->idempotency_key.empty()) tables.service.hold_request(request_key(draft));
      if (replay(tables, draft)) return;
      if (!reuse(tables, draft) && !insert(tables, draft)) return;
      if (!draft.input->idempotency_key.empty()) {
        tables.service.forget_requests_before(now_ - kDayMs);
        tables.service.put_request(request_key(draft), {request_hash(draft), draft.link.id, now_});
      }
    } catch (const Error& error) {
      // Only a storage failure can have left something half written.
      if (error.code() == ErrorCode::unavailable) throw;
      draft.error = error;
    }
  }

  [[nodiscard]] std::string request_key(const Draft& draft) const {
    return hash_secret(caller_.user + '\n' + draft.input->idempotency_key);
  }

  static std::string request_hash(const Draft& draft) {
    // A quick hash of the password would undo its slow one.
    LinkInput input = *draft.input;
    if (input.password) input.password = "";
    return hash_secret(to_json(input));
  }

  bool replay(Tables& tables, Draft& draft) const {
    const std::string& key = draft.input->idempotency_key;
    if (key.empty()) return false;
    const auto earlier = tables.service.request(request_key(draft));
    if (!earlier || earlier->made_at < now_ - kDayMs) return false;
    if (earlier->request_hash != request_hash(draft)) throw key_used_before(key);
    auto link = tables.links.by_id(earlier->link_id);
    if (!link || !caller_.acts_for(link->user)) {
      fail(ErrorCode::gone, "the link made with the Idempotency-Key {} is gone", quote(key));
    }
    draft.link = std::move(*link);
    draft.stage = Draft::Stage::replayed;
    return true;
  }

  bool reuse(Tables& tables, Draft& draft) const {
    if (!draft.input->reuse) return false;
    for (Link& existing : tables.links.by_target(draft.link.target, draft.link.user)) {
      if (existing.password_hash != draft.link.password_hash ||
          !can_reuse(existing, draft.link, *draft.input, now_)) {
        continue;
      }
      draft.link = std::move(existing);
      draft.stage = Draft::Stage::reused;
      return true;
    }
    return false;
  }

  bool insert(Tables& tables, Draft& draft) {
    const Link& link = draft.link;
    if (!link.alias.empty()) {
      claim_alias(tables.links, link);
    } else if (!tables.links.claim_key(link.generated_key, false, link.id)) {
      return false;
    }
    if (link.user != known_user_) ensure_user(tables.accounts, link.user, now_);
    known_user_ = link.user;
    tables.links.insert(link);
    draft.stage = Draft::Stage::inserted;
    return true;
  }

  Service& service_;
  const Caller& caller_;
  const LinkRules& rules_;
  const UnixMs now_;
  std::string known_user_;
};

}  // namespace

std::string accept_owner(const Caller& caller, std::string_view name) {
  std::string owner = accept_user_name(name);
  for_field("userId", [&] { caller.require_acting_for(owner, "act for another user"); });
  return owner;
}

void claim_alias(LinkTable& links, const Link& link) {
  std::string holder = link.alias;
  bool is_own = false;
  bool is_taken = false;
  for (const LinkTable::Alias& alias : links.aliases_like(link.alias)) {
    if (alias.text == link.alias) {
      is_own = alias.link_id == link.id;
      is_taken = !is_own;
      holder = alias.text;
      break;
    }
    if (alias.link_id != link.id) {
      is_taken = true;
      holder = alias.text;
    }
  }
  if (is_own || (!is_taken && links.claim_key(link.alias, true, link.id))) return;
  throw Error(ErrorCode::conflict,
              fmt::format("the alias {} is taken{}; choose another", quote(link.alias),
                          holder == link.alias ? "" : ", as " + quote(holder)),
              "alias");
}

std::vector<Operations::Created> create_links(Service& service, const Caller& caller,
                                              std::span<const LinkInput> inputs) {
  Creation creation(service, caller);
  std::vector<Draft> drafts;
  drafts.reserve(inputs.size());
  for (const LinkInput& input : inputs) drafts.push_back(creation.draft(input));

  while (true) {
    std::vector<Draft*> pending;
    for (Draft& draft : drafts) {
      if (draft.is_pending()) pending.push_back(&draft);
    }
    if (pending.empty()) break;
    creation.store(pending);
  }

  const LinkRules& rules = service.rules();
  std::vector<Operations::Created> results;
  results.reserve(drafts.size());
  for (Draft& draft : drafts) {
    if (draft.stage == Draft::Stage::replayed && !draft.error &&
        !has_same_password(draft.link, *draft.input)) {
      draft.error = key_used_before(draft.input->idempotency_key);
    }
    if (draft.error) {
      results.emplace_back(*draft.error);
      continue;
    }
    results.emplace_back(rules.view(draft.link));
    if (draft.stage == Draft::Stage::inserted) ++service.counts().links_created;
  }
  return results;
}

}  // namespace shorty
