#include "shorty/service/service.h"

#include "shorty/ids/allocation/span_ledger.h"

namespace shorty {

Service::Service(Store& store, Clock& clock, ServiceSettings settings)
    : store_(store),
      clock_(clock),
      ids_(store, clock, settings.ids),
      keys_(store, clock, settings.ids.range_size, settings.ids.range_service),
      rules_(store, clock, std::move(settings.targets), std::move(settings.base_url)),
      shares_by_default_(settings.shared_by_default) {}

std::int64_t Service::accept_clock() {
  bool is_behind = false;
  store_.read([&](Tables& tables) {
    is_behind = tables.ids.state().latest_clock > tables.ids.now(clock_);
  });
  std::int64_t ahead_ms = 0;
  if (is_behind) {
    store_.update_ids(
        [&](IdTable& table) { ahead_ms = shorty::accept_clock(table, table.now(clock_)); });
  }
  return ahead_ms;
}

}  // namespace shorty
