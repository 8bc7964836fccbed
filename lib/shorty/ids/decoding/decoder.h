#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shorty/ids/decoding/custom_layout.h"
#include "shorty/ids/decoding/id_parts.h"
#include "shorty/ids/schemes/shard_rule.h"

namespace shorty {

/// The options, as they were typed. The layout may also be `all`, and the epoch and the tick are
/// then the default layout's.
struct DecodeOptions : LayoutChoice {
  std::optional<std::string> shard_by;
};

/// Picks the layout for each ID, and says where its time is in doubt. An ID with a shape of its
/// own is known by that, whatever the options say. Results last as long as the decoder.
class IdDecoder {
 public:
  /// Throws Error(invalid).
  explicit IdDecoder(const DecodeOptions& options);

  [[nodiscard]] bool tries_all() const { return tries_all_; }

  /// The one that the options name, or null.
  [[nodiscard]] const Layout* named_layout() const { return is_named_ ? &chosen_ : nullptr; }

  /// Whether the options say anything about how numbers are laid out.
  [[nodiscard]] bool knows_its_numbers() const { return knows_its_numbers_; }

  /// The layout that `decode` uses for `id`; with `all`, the one that it tries first.
  [[nodiscard]] const Layout& layout_for(const RawId& id, UnixMs now) const;

  /// The layouts that give a number a plausible time as of `now`.
  [[nodiscard]] std::vector<const Layout*> layouts_that_fit(const RawId& id, UnixMs now) const;

  /// As in `discord (2016-04-30), tsid (2021-04-30)`, leaving out `used`. Empty if there is none.
  [[nodiscard]] std::string describe_other_fits(const RawId& id, const Layout& used,
                                                UnixMs now) const;

  /// One result or, with `all`, one for each layout that fits. Throws Error(invalid) if there is
  /// none.
  [[nodiscard]] std::vector<DecodedId> decode(const RawId& id, UnixMs now) const;

 private:
  [[nodiscard]] const Layout& as_adjusted(const Layout& built_in) const;
  [[nodiscard]] DecodedId read(const RawId& id, const Layout& layout, UnixMs now) const;
  [[nodiscard]] std::string doubt_about_time(const RawId& id, const DecodedId& decoded,
                                             UnixMs now) const;

  bool tries_all_;
  bool is_named_;
  bool knows_its_numbers_;
  Layout chosen_;
  /// Those that a hint can name, with the epoch and the tick of the options. Empty if there are
  /// none.
  std::vector<Layout> adjusted_;
  std::vector<Layout> named_layouts_;
  std::optional<ShardRule> shard_rule_;
};

}  // namespace shorty
