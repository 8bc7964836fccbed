#include "shorty/store/sql/schema_model.h"

#include <algorithm>

#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"

namespace shorty {

Error no_database(std::string_view name) {
  return {ErrorCode::unavailable,
          fmt::format("there is no database in {}; name one with --db", quote(name))};
}

Error newer_database(std::string_view name, std::int64_t version) {
  return {ErrorCode::unavailable,
          fmt::format("{} has schema version {}, from a newer shorty; this one knows version {}, "
                      "so upgrade it",
                      quote(name), version, current_schema_version())};
}

bool is_only_sqlites(std::string_view table) {
  return table == "search_blocks" || table == "link_targets" || table == "target_slices";
}

MigrationProgress logged_progress(std::string name) {
  static constexpr std::int64_t kLeastStep = 10'000;
  return [name = std::move(name), logged = std::int64_t{0}](std::int64_t done,
                                                            std::int64_t links) mutable {
    if (done - logged < std::max(links / 10, kLeastStep)) return;
    logged = done;
    log(LogLevel::info, fmt::format("upgrading {}: {} of {} links", quote(name), done, links));
  };
}

}  // namespace shorty
