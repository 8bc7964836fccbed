#pragma once

#include <string>
#include <string_view>

#include "shorty/service/session.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {

/// A service on an empty store, and an admin's session.
struct Shortener {
  SavedLink create(const std::string& url, const std::string& alias, LinkInput more = {}) {
    more.set("longURL", url).set("alias", alias);
    return session.run(CreateLink{std::move(more)});
  }

  void edit(const std::string& key, std::string_view field, FieldValue value) {
    session.run(EditLink{{key}, LinkInput().set(field, std::move(value))});
  }

  TempStore store;
  Service service{store, store.clock(), {}};
  Session session{service, {"dana", Role::admin, {}}};
};

}  // namespace shorty::test
