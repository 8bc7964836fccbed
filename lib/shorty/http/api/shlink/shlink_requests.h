#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shorty/base/json/json_writer.h"
#include "shorty/http/routing/call.h"
#include "shorty/stats/page_table.h"

namespace shorty {

// What Shlink's routes read alike. These throw ShlinkProblem, or Error(invalid) for a field.

Json shlink_body(const Call& call);

/// Empty for empty text.
std::optional<UnixMs> read_shlink_time(std::string_view field, std::string text);

/// A domain that exists, as shorty's requests name it; empty for empty text.
std::string known_shlink_domain(const Call& call, const std::string& authority);

/// The link of the path's `key` and the query's `domain`, if the caller may read it.
Link shlink_link(const Call& call);
LinkRef ref_of(const Link& link);

struct ShlinkOrder {
  /// Among the names that may be ordered by.
  std::size_t field = 0;
  bool descending = false;
};
/// Reads `orderBy=title-DESC`.
std::optional<ShlinkOrder> shlink_order(const Parameters& query,
                                        std::span<const std::string_view> fields);

/// The parameters `page` and `itemsPerPage`.
class ShlinkPaging {
 public:
  /// Asking for all, with -1, or for more than `most` gets pages of that size.
  ShlinkPaging(const Parameters& query, std::int64_t usual, std::int64_t most);

  [[nodiscard]] PageSpan span() const { return {(page_ - 1) * size_, size_}; }

  /// `{"NAME": {"data": [...], "pagination": {...}}}`, for this page's items as JSON.
  [[nodiscard]] std::string json(std::string_view name, const std::vector<std::string>& items,
                                 std::int64_t total) const;

 private:
  std::int64_t page_;
  std::int64_t size_;
};

}  // namespace shorty
