#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/transfer/formats/columns.h"
#include "shorty/transfer/sources/text_window.h"

namespace shorty {

/// What the user should hear about a file as a whole. Each topic is raised once.
class Notes {
 public:
  [[nodiscard]] bool wants(std::string_view topic) const;
  void add(std::string_view topic, std::string note);
  /// Those added since the last call.
  std::vector<std::string> take() { return std::exchange(unread_, {}); }

 private:
  std::vector<std::string> topics_;
  std::vector<std::string> unread_;
};

/// One row of a table or one JSON object, as text, by meaning.
struct Record {
  std::int64_t line = 0;
  /// Its number among the records, if it shares its line with another; otherwise 0.
  std::int64_t item = 0;
  /// Why it cannot be read, or empty.
  std::string problem;
  const Columns* columns = nullptr;
  /// A JSON list, or several columns with one meaning, have a line end after each value.
  std::array<std::string, kFieldCount> cells;
  /// The cells of shorty's own export that have no Field, by the name of their column.
  std::map<std::string, std::string, std::less<>> own_cells;
  /// `utm_source=mail` for each cell of a column that is named like that.
  std::vector<std::string> utm_cells;
  /// Daily visit counts from shorty's export.
  std::vector<Json> visit_counts;
  /// Shlink's, if the record has a member for them.
  std::optional<std::vector<Json>> redirect_rules;
  /// It only carries more visit counts for the link before it.
  bool continues = false;

  [[nodiscard]] std::string own_cell(std::string_view name) const {
    const auto found = own_cells.find(name);
    return found == own_cells.end() ? "" : found->second;
  }

  const std::string& operator[](Field field) const {
    return cells.at(static_cast<std::size_t>(field));
  }
};

/// Reads a file's records in bounded memory, going on past those that are malformed.
class RecordReader {
 public:
  virtual ~RecordReader() = default;

  /// Null at the end. The record lasts until the next call.
  const Record* next();

  [[nodiscard]] double progress() const { return text_.progress(); }

 protected:
  RecordReader(TextWindow text, Notes& notes) : text_(std::move(text)), notes_(notes) {}

  /// Fills in `record_`, which starts out blank. False at the end.
  virtual bool read() = 0;

  void use_columns(Columns columns);
  void set_cell(std::size_t column, std::string_view value);
  void repair_encoding(std::string& text);

  TextWindow text_;
  Notes& notes_;
  Columns columns_;
  Record record_;
};

/// Detects the format, and the encoding if that is empty. Throws Error(invalid) for a file that
/// holds no links in any known format.
std::unique_ptr<RecordReader> open_records(const ByteSource& source, Notes& notes,
                                           const std::string& encoding);

/// Reads a file once more from its start, for what only the whole of it shows.
struct LookAhead {
  const ByteSource& source;
  std::string encoding;

  /// Until `take` returns false.
  void for_each(const std::function<bool(const Record&)>& take) const;
};

/// Whether the text is a list of redirects, as Netlify, nginx and Apache keep them.
bool is_redirect_list(std::string_view text);

std::unique_ptr<RecordReader> open_redirect_list(TextWindow text, Notes& notes);
std::unique_ptr<RecordReader> open_table(TextWindow text, Notes& notes);
std::unique_ptr<RecordReader> open_json(TextWindow text, Notes& notes);

inline constexpr std::string_view kRecordTooLong = "the record is over the limit of 1 MiB";

}  // namespace shorty
