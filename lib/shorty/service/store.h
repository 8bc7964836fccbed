#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/accounts/account_table.h"
#include "shorty/accounts/group_table.h"
#include "shorty/accounts/identity_table.h"
#include "shorty/ids/allocation/id_store.h"
#include "shorty/links/domain.h"
#include "shorty/links/event.h"
#include "shorty/links/keys/key_table.h"
#include "shorty/links/link_table.h"
#include "shorty/stats/miss_table.h"
#include "shorty/stats/page_table.h"
#include "shorty/stats/report_table.h"
#include "shorty/stats/visits.h"

namespace shorty {

/// A create that carried an idempotency key.
struct RememberedRequest {
  std::string request_hash;
  std::int64_t link_id = 0;
  UnixMs made_at = 0;
};

/// What the service itself remembers, inside one transaction.
class ServiceTable {
 public:
  virtual ~ServiceTable() = default;

  virtual std::optional<std::string> property(std::string_view name) = 0;
  virtual void put_property(std::string_view name, std::string_view value) = 0;

  /// In a write: waits for any other that holds this key, and holds it until the commit.
  virtual void hold_request(std::string_view key) = 0;
  virtual std::optional<RememberedRequest> request(std::string_view key) = 0;
  virtual void put_request(std::string_view key, const RememberedRequest& request) = 0;
  /// A few at each call, so that no create pays for a whole day's.
  virtual void forget_requests_before(UnixMs time) = 0;
};

struct Tables {
  LinkTable& links;
  KeyTable& keys;
  EventTable& events;
  DomainTable& domains;
  VisitTable& visits;
  ReportTable& reports;
  MissTable& misses;
  PageTable& pages;
  AccountTable& accounts;
  GroupTable& groups;
  IdentityTable& identities;
  IdTable& ids;
  ServiceTable& service;
};

/// What a write touches, so that a store that is shared by many nodes can run several at once.
enum class WriteScope {
  /// Anything but the IdTable, alone among all such writes.
  general,
  /// Links with generated keys, their owners and their idempotency keys. These run beside each
  /// other, so they must not rely on what they have read staying absent. They throw only if the
  /// store fails, since that may fail the others too. Their work may be undone and run again.
  new_links,
  /// The VisitTable and the MissTable, alone.
  visits,
  /// The IdTable, alone.
  ids,
  /// Any change of links, keys and domains but erasing. These take turns, which keeps notices in
  /// order, and run beside new_links and visits.
  links,
  /// Users, groups, tokens and sign-ins.
  accounts,
};

/// Where everything is kept. Reads and writes throw what `work` throws, or Error(unavailable).
/// Thread-safe.
class Store : public IdStore {
 public:
  using Work = std::function<void(Tables&)>;

  /// Sees all that was committed before it began. Never waits for a writer, and creates nothing:
  /// a store that does not exist yet reads as empty.
  virtual void read(const Work& work) = 0;

  /// As read, for a few lookups by key. It never waits behind searches.
  virtual void read_briefly(const Work& work) { read(work); }

  /// As read, and all of it sees one moment. That holds back the engine's upkeep, so `work` must
  /// wait for nothing else.
  virtual void read_snapshot(const Work& work) = 0;

  /// All or nothing, and on disk before it returns. If a remote store fails, it may be either.
  /// `work` may run on another thread, and must not use the store itself, so take IDs and keys
  /// beforehand.
  virtual void write_in(WriteScope scope, const Work& work) = 0;
  void write(const Work& work) { write_in(WriteScope::general, work); }

  /// Throws Error(unavailable) if the store does not answer, or commits are known to stall.
  virtual void require_ready() = 0;

  void update_ids(const std::function<void(IdTable&)>& update) final {
    write_in(WriteScope::ids, [&](Tables& tables) { update(tables.ids); });
  }
};

}  // namespace shorty
