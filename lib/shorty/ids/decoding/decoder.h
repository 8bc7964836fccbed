#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/ids/decoding/layout.h"
#include "shorty/ids/schemes/shard_rule.h"

namespace shorty {

struct IdField {
  std::string_view name;
  std::string value;
  /// It is a number that JavaScript reads without rounding.
  bool is_number = false;
  /// Only some IDs of its layout have it, so a table has no column for it.
  bool is_extra = false;
};

struct DecodedId {
  std::string id;
  const Layout* layout = nullptr;
  std::optional<UnixMs> time;
  std::vector<IdField> fields;
  /// All of the ID, from its high end down.
  std::vector<IdPart> parts;
};

/// The options, as they were typed.
struct DecodeOptions {
  /// A layout's name, or `all`.
  std::optional<std::string> layout;
  /// Replaces the chosen layout's epoch; with `all`, the default layout's.
  std::optional<UnixMs> epoch;
  /// The epoch of the IDs issued here, which the default layout uses unless `epoch` is given.
  std::optional<UnixMs> own_epoch;
  std::optional<std::string> shard_by;
};

/// Takes IDs apart. UUIDs and sharded IDs are known by their shape, whatever the layout.
class IdDecoder {
 public:
  /// Throws Error(invalid).
  explicit IdDecoder(const DecodeOptions& options);

  [[nodiscard]] bool tries_all() const { return layout_ == nullptr; }

  /// One result or, with `all`, one for each layout that gives a plausible time as of `now`.
  /// Throws Error(invalid) if there is none.
  [[nodiscard]] std::vector<DecodedId> decode(const RawId& id, UnixMs now) const;

 private:
  [[nodiscard]] std::optional<UnixMs> epoch_of(const Layout& layout) const;
  [[nodiscard]] std::vector<DecodedId> plausible_readings(const RawId& id, UnixMs now) const;
  [[nodiscard]] DecodedId only_reading(const RawId& id) const;

  const Layout* layout_ = nullptr;
  std::optional<UnixMs> epoch_;
  std::optional<ShardRule> shard_rule_;
};

}  // namespace shorty
