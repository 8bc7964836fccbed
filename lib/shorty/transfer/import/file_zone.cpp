#include "shorty/transfer/import/file_zone.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/transfer/formats/cell_times.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {
namespace {

/// Empty if there is none.
std::string zone_file(const std::string& name) {
  constexpr std::size_t kMaxBytes = 65'536;
  const char* folder = std::getenv("TZDIR");
  const std::string path =
      (folder != nullptr && *folder != '\0' ? folder : "/usr/share/zoneinfo") + ('/' + name);
  std::error_code missing;
  if (contains(name, "..") || !std::filesystem::is_regular_file(path, missing)) return {};
  return FileSource(path).read(0, kMaxBytes);
}

/// Removes a signed number with its highest byte first. It is zero past the end.
std::int64_t take_big_endian(std::string_view& bytes, std::size_t size) {
  std::uint64_t number = !bytes.empty() && !is_ascii(bytes.front()) ? UINT64_MAX : 0;
  for (const char byte : bytes.substr(0, size))
    number = number << 8U | static_cast<unsigned char>(byte);
  bytes.remove_prefix(std::min(size, bytes.size()));
  return static_cast<std::int64_t>(number);
}

}  // namespace

FileZone::FileZone(std::string name) : name_(std::move(name)) {
  if (const auto offset_ms = read_offset_ms(name_)) {
    periods_ = {{INT64_MIN, *offset_ms}};
  } else if (name_ != "local" && !read_periods(zone_file(name_))) {
    fail(ErrorCode::invalid,
         "--timezone must be a name like Europe/Zurich, an offset like +02:00, or local, not {}",
         quote(name_));
  }
}

/// The second half of a file in the format of RFC 8536, which has times of 64 bits.
bool FileZone::read_periods(std::string_view file) {
  constexpr std::size_t kHeaderBytes = 44;
  constexpr std::size_t kChangeCountAt = 32;
  constexpr std::size_t kTypeBytes = 6;
  const std::size_t second_half = file.find("TZif", kHeaderBytes);
  if (!file.starts_with("TZif") || second_half > file.size() - kHeaderBytes) return false;
  keeps_changing_ = contains(file.substr(file.rfind('\n', file.size() - 2) + 1), ',');
  file.remove_prefix(second_half + kChangeCountAt);
  const auto changes = static_cast<std::size_t>(take_big_endian(file, 4));
  file.remove_prefix(kHeaderBytes - kChangeCountAt - 4);
  if (changes > file.size() / 9) return false;
  const auto offset_of = [types = file.substr(9 * changes)](std::size_t type) {
    std::string_view entry = types.substr(std::min(type * kTypeBytes, types.size()));
    return take_big_endian(entry, 4) * kSecondMs;
  };
  periods_ = {{INT64_MIN, offset_of(0)}};
  for (const char type : file.substr(8 * changes, changes)) {
    const std::int64_t at_s = std::clamp(take_big_endian(file, 8), -kLatestTime, kLatestTime);
    const std::int64_t offset_ms = offset_of(static_cast<unsigned char>(type));
    periods_.push_back(
        {at_s * kSecondMs + std::max(offset_ms, periods_.back().offset_ms), offset_ms});
  }
  return true;
}

std::optional<UnixMs> FileZone::instant_of(const CivilTime& time) const {
  if (periods_.empty()) return from_civil(time, Zone::local);
  const std::optional<UnixMs> on_clock = from_civil(time, Zone::utc);
  if (!on_clock) return std::nullopt;
  UnixMs listed = *on_clock;
  if (keeps_changing_ && listed > periods_.back().starts_at_ms) {
    // A full file lists the changes up to 2037, and the calendar repeats itself every 28 years.
    constexpr int kLastListedYear = 2037;
    constexpr std::int64_t kCycleMs = 10'227 * kDayMs;
    if (to_civil_utc(periods_.back().starts_at_ms).year < kLastListedYear) {
      fail(ErrorCode::invalid,
           "this system's file for the zone {} does not list {}; set TZ and give --timezone local",
           quote(name_), time.year);
    }
    const std::int64_t cycles = (time.year - kLastListedYear + 27) / 28;
    listed -= cycles * kCycleMs;
  }
  const auto next =
      std::partition_point(periods_.begin(), periods_.end(),
                           [&](const Period& period) { return period.starts_at_ms <= listed; });
  return *on_clock - std::prev(next)->offset_ms;
}

std::string FileZone::portable_name() const {
  if (name_ != "local") return name_;
  const char* variable = std::getenv("TZ");
  std::error_code no_link;
  std::string name = variable != nullptr
                         ? variable
                         : std::filesystem::read_symlink("/etc/localtime", no_link).string();
  if (const std::size_t at = name.find("zoneinfo/"); at != std::string::npos) name.erase(0, at + 9);
  if (name.starts_with(':')) name.erase(0, 1);
  if (zone_file(name).empty()) {
    fail(ErrorCode::invalid, "the local zone has no name to tell the server; give --timezone one");
  }
  return name;
}

}  // namespace shorty
