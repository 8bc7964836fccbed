#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shorty/accounts/accounts.h"
#include "shorty/service/store.h"

namespace shorty {

/// The one way in which links are written, inside one transaction. It keeps a link's row, the rows
/// of its keys and the log of events in step. Whether the caller may do it is checked before.
class LinkWriter {
 public:
  LinkWriter(Tables& tables, const Caller& actor, UnixMs now)
      : tables_(tables), actor_(actor), now_(now) {}

  enum class Added { added, key_taken, id_taken };

  /// Writes nothing of the link unless it is added. Its owner becomes a user if need be.
  [[nodiscard]] Added add(Link& link, Action action);

  /// An edit, a delete or the way back, as the next revision; nothing if the two are alike. Throws
  /// Error(conflict) if a key that it gains is taken.
  void change(const Link& before, Link& after, Action action);

  /// Leaves nothing of a link but one event, and who owned its generated key. These two need
  /// WriteScope::general.
  void erase(const Link& link);
  /// For a link that was deleted long ago. Its events stay, without what they changed.
  void purge(const Link& link);

  /// Gives the link the ID of `link.user`. True if that made a new user.
  bool set_owner(Link& link);

  [[nodiscard]] const StaleKeys& stale_keys() const { return stale_keys_; }

 private:
  void move_keys(const Link& before, const Link& after);
  void append_event(const Link& link, Action action, std::string changes,
                    std::vector<std::string> stale_keys);

  Tables& tables_;
  const Caller& actor_;
  const UnixMs now_;
  std::int64_t actor_id_ = 0;
  User last_owner_;
  StaleKeys stale_keys_;
};

}  // namespace shorty
