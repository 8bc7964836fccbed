#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"
#include "shorty/ids/alphabet.h"

namespace shorty {

/// The names of the parts that are not a layout's own fields. The last two must be zero.
inline constexpr std::string_view kTimePart = "timestamp";
inline constexpr std::string_view kSignPart = "sign";
inline constexpr std::string_view kUnusedPart = "unused";

inline constexpr std::int64_t kNsPerMs = 1'000'000;
inline constexpr UnixMs kYear2000 = 946'684'800'000;
inline constexpr int kShardedDigits = 32;

/// How an ID is written: as a number of up to 64 bits, as a UUID, as a sharded ID's 32 digits, or
/// in a layout's own Spelling.
enum class IdShape { number, uuid, sharded, spelled };

/// A run of bits in an ID, or of digits in a sharded one.
struct LayoutPart {
  enum class Style { decimal, hex, upper_hex };

  std::string name;
  int width = 0;
  Style style = Style::decimal;
};

/// A layout's own way of writing its bits.
struct Spelling {
  /// What it takes, besides the right characters, to believe that a text is such an ID.
  enum class Proof {
    nothing,
    /// Words and other tokens have this shape too.
    plausible_time,
    /// So many do that in free text it also takes a URL.
    plausible_time_and_site
  };

  /// Null if the layout has no spelling.
  const Alphabet* alphabet = nullptr;
  std::size_t length = 0;
  Proof proof = Proof::nothing;
  /// Zero bits that fill the last character.
  int padding_bits = 0;
  /// As a TypeID's.
  bool takes_prefix = false;
};

/// What a time part counts.
struct TimeScale {
  UnixMs epoch = 0;
  std::int64_t tick_ns = kNsPerMs;
};

/// How one kind of ID is put together.
struct Layout {
  /// The field that gives all of the ID in another form.
  enum class Whole { none, uuid, number };

  std::string name;
  /// A layout of numbers may have a spelling besides.
  IdShape shape = IdShape::number;
  /// From the high end down. A UUID's depend on its version, and are not here.
  std::vector<LayoutPart> parts;
  /// Empty unless a part is a count of time.
  std::optional<TimeScale> scale;
  /// No real ID is older, where that is long after the epoch.
  UnixMs in_use_from = INT64_MIN;
  Spelling spelling;
  Whole whole = Whole::none;
  /// Every number is a past time in it, so a plausible time says nothing.
  bool fits_any_number = false;
  /// The sites, with their subdomains, whose URLs hold such IDs.
  std::vector<std::string_view> hosts;
};

/// The built-in ones. The default, `twitter`, is first.
const std::vector<Layout>& all_layouts();

/// Null if none is called so.
const Layout* find_layout(std::string_view name);

}  // namespace shorty
