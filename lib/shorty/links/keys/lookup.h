#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/domain.h"
#include "shorty/links/keys/key_table.h"

namespace shorty {

/// The key that a visit's path reaches.
struct KeyMatch {
  KeyRow row;
  /// How many bytes at the end of the path's `rest` are not part of the key.
  std::size_t rest_size = 0;
  /// The name under which a cache may keep this answer; see cache_names. Empty if it must not.
  std::string cache_name;
};

/// The rows in which to match this path. Empty if no key can match it.
std::optional<KeyRange> range_for(KeyScope domain, const ShortPath& path);

/// The longest key that takes the rest of the path, in the spelling that is closest. The domain's
/// own keys come before those that it falls back on.
std::optional<KeyMatch> match_path(std::vector<KeyRow> rows, KeyScope domain,
                                   const ShortPath& path);

std::optional<KeyMatch> find_path(KeyTable& keys, KeyScope domain, const ShortPath& path);

/// The names under which a cache may have the answer for a path with more than one segment.
struct CacheNames {
  /// The whole path, as one key.
  std::string whole;
  /// The first segment and a slash: a link that takes any path, and has no keys beneath it.
  std::string any_path;
};
CacheNames cache_names(const ShortPath& path);

inline std::string_view rest_of(const ShortPath& path, std::size_t rest_size) {
  return path.rest.substr(path.rest.size() - rest_size);
}

inline bool is_one_segment(const ShortPath& path) { return path.rest.size() <= 1; }

/// The keys on a domain that have the same place as `key`, and those that it lies beneath.
std::vector<KeyRow> rows_around(KeyTable& keys, std::int64_t domain_id, std::string_view key);

/// The link with exactly this key, in whichever Unicode normal form it was typed.
std::optional<std::int64_t> find_exactly(KeyTable& keys, std::int64_t domain_id,
                                         std::string_view key);

/// The link with exactly this key that was deleted last.
std::optional<std::int64_t> find_deleted(KeyTable& keys, std::int64_t domain_id,
                                         std::string_view key);

}  // namespace shorty
