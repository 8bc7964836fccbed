#include "shorty/service/service.h"

#include "shorty/ids/allocation/span_ledger.h"

namespace shorty {
namespace {

constexpr std::string_view kBaseUrlProperty = "base-url";

}  // namespace

Service::Service(Store& store, Clock& clock, ServiceSettings settings)
    : store_(store),
      clock_(clock),
      settings_(std::move(settings)),
      ids_(store, clock, settings_.ids),
      keys_(store, clock, settings_.ids.range_size, settings_.ids.range_service),
      cache_(settings_.cache_bytes),
      changes_(store, cache_, clock) {}

const LinkRules& Service::rules() {
  const std::scoped_lock lock(rules_mutex_);
  if (rules_) return *rules_;
  if (settings_.base_url) return rules_.emplace(settings_.targets, *settings_.base_url);
  std::optional<std::string> remembered;
  store_.read([&](Tables& tables) { remembered = tables.service.property(kBaseUrlProperty); });
  return rules_.emplace(settings_.targets, BaseUrl(remembered.value_or("http://localhost:8080")));
}

void Service::remember_base_url() {
  const std::string& text = rules().base_url().text();
  store_.write([&](Tables& tables) { tables.service.put_property(kBaseUrlProperty, text); });
}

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
