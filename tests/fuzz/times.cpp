#include "shorty/base/time/times.h"

#include "tests/fuzz/property.h"

namespace shorty::fuzz {

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const char* start : {"", "2030-01-31T"}) {
    const std::string typed = start + std::string(as_text(data, size));
    const auto time = accepted([&] { return parse_time(typed, Zone::utc); });
    if (!time) continue;
    require(time->ms >= 0 && time->ms <= kLatestTime, "a time can be printed");
    require(parse_time(format_time(*time), Zone::local) == *time, "a printed time reads back");
  }
  return 0;
}

}  // namespace shorty::fuzz
