#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/ids/decoding/layout.h"

// Layouts that users write. Each function throws Error(invalid), naming the cause.

namespace shorty {

/// `orders time:41,shard:13,sequence:10 epoch=2020-01-01 tick=10ms`; the last two are optional.
Layout parse_named_layout(std::string_view definition);

/// A layout, and what replaces its scale, as they were typed.
struct LayoutChoice {
  /// A name, or fields from the high end down such as `time:41,shard:13,sequence:10`.
  std::optional<std::string> layout;
  std::optional<UnixMs> epoch;
  /// Such as `10ms`, `1s` or `1us`.
  std::optional<std::string> tick;
  /// The epoch of the IDs issued here, which the default layout uses unless `epoch` is given.
  std::optional<UnixMs> own_epoch;
  std::vector<Layout> named_layouts;
};

Layout choose_layout(const LayoutChoice& choice);

}  // namespace shorty
