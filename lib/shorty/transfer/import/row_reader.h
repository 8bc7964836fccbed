#pragma once

#include <optional>

#include "shorty/base/error.h"
#include "shorty/links/fields/link_input.h"
#include "shorty/stats/visits.h"
#include "shorty/transfer/import/golink_targets.h"
#include "shorty/transfer/import/record_keys.h"
#include "shorty/transfer/import/record_times.h"

namespace shorty {

/// A record that has been checked against the rules for links.
struct ImportRow {
  std::int64_t line = 0;
  /// As in Record.
  std::int64_t item = 0;
  /// About how much memory it holds.
  std::size_t bytes = 0;
  std::optional<Error> error;
  /// What could not be carried over, to be said if the link goes in.
  std::string warning;

  /// Its ID is 0 and its keys are empty if the file has none.
  Link link;
  /// The fields that the row has a say in. The others have their usual values.
  FieldSet given;
  /// These two are of the row, whatever its link is given later.
  bool has_key = false;
  bool has_creation_time = false;
  /// It is disabled only because its password cannot be carried over.
  bool lacks_password = false;
  /// The domain that it is on, if that has to be added first.
  std::shared_ptr<const Domain> new_domain;
  std::vector<VisitCount> visit_counts;
  /// It is no link, but more visit counts for the one before.
  bool continues = false;

  [[nodiscard]] bool needs_key() const { return !error && link.key().empty(); }
  void warn(std::string_view text) { warning.append(warning.empty() ? "" : "; ").append(text); }
};

/// Reads a file of any known format as links, in bounded memory.
class RowReader {
 public:
  /// Throws Error(invalid) for a file in no known format. All arguments must outlive this.
  RowReader(const ByteSource& source, const ReadOptions& options, const LinkRules& rules,
            UnixMs now);

  /// Empty at the end. A bad row has its `error` set; what is wrong with the whole file, such as
  /// dates that could be read two ways, is thrown.
  std::optional<ImportRow> next();

  Notes& notes() { return notes_; }
  [[nodiscard]] double progress() const { return records_->progress(); }

 private:
  bool fill(const Record& record, ImportRow& row);
  void read_target(const Record& record, ImportRow& row);
  std::string with_utm_cells(std::string target, const Record& record);
  void read_rules(const Record& record, ImportRow& row);
  void read_access(const Record& record, ImportRow& row);
  void finish();

  const ReadOptions& options_;
  const LinkRules& rules_;
  const UnixMs now_;
  const std::string default_user_;
  const std::vector<std::string> added_tags_;
  Notes notes_;
  /// Null unless the file is a workbook.
  const std::unique_ptr<ByteSource> sheet_;
  const LookAhead file_;
  std::unique_ptr<RecordReader> records_;
  RecordKeys keys_;
  RecordTimes times_;
  GolinkTargets golinks_;
  std::int64_t rows_ = 0;
  std::int64_t skipped_ = 0;
};

}  // namespace shorty
