#include "shorty/service/session.h"

#include "shorty/service/links/link_writer.h"

namespace shorty {

void Session::read(const Reader& work) const {
  store().read([&](Tables& tables) { work(tables, *service_.rules().in(tables)); });
}

void Session::write_links(WriteScope scope, const Writer& work) const {
  StaleKeys stale_keys;
  store().write_in(scope, [&](Tables& tables) {
    LinkWriter writer(tables, caller_, now());
    work(tables, writer);
    stale_keys = writer.stale_keys();
  });
  service_.report_change(stale_keys);
}

void Session::give_way() const {
  constexpr std::int64_t kGapMs = 12;
  service_.clock().sleep_ms(kGapMs);
}

}  // namespace shorty
