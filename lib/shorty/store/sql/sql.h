#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/service/store.h"

namespace shorty {

enum class SqlEngine { sqlite, postgresql };
enum class SqlAccess { read, write };

/// A query's parameter: null, an integer, or text that outlives the query.
struct SqlValue {
  enum class Kind { null, integer, text };

  SqlValue() = default;
  SqlValue(std::int64_t value) : kind(Kind::integer), integer(value) {}
  SqlValue(std::optional<std::int64_t> value)
      : kind(value ? Kind::integer : Kind::null), integer(value.value_or(0)) {}
  SqlValue(std::string_view value) : kind(Kind::text), text(value) {}
  SqlValue(const std::string& value) : kind(Kind::text), text(value) {}

  static SqlValue null_if_empty(std::string_view text) {
    return text.empty() ? SqlValue() : SqlValue(text);
  }

  Kind kind = Kind::null;
  std::int64_t integer = 0;
  std::string_view text;
};

/// A query's parameters, which outlive the call: a list in braces, or any array.
struct SqlParameters : std::span<const SqlValue> {
  SqlParameters() = default;
  SqlParameters(std::initializer_list<SqlValue> values) : span(values.begin(), values.size()) {}
  template <typename Values>
  requires std::is_same_v<typename Values::value_type, SqlValue> SqlParameters(const Values& values)
      : span(values.data(), values.size()) {}
};

/// One row of a result, read from left to right. Null reads as zero or as empty text.
class SqlRow {
 public:
  virtual ~SqlRow() = default;

  virtual std::optional<std::int64_t> optional_integer() = 0;
  virtual std::string text() = 0;

  std::int64_t integer() { return optional_integer().value_or(0); }
  bool boolean() { return integer() != 0; }
};

/// Reads a row of one column.
inline std::string text_in(SqlRow& row) { return row.text(); }

/// A connection lent for one piece of work. Queries number their parameters `?1`, `?2`, and are
/// prepared once. Failures are thrown as Error(unavailable).
class SqlConnection {
 public:
  using Parameters = SqlParameters;
  using RowReader = std::function<void(SqlRow&)>;

  virtual ~SqlConnection() = default;

  /// For the few statements that differ.
  [[nodiscard]] virtual SqlEngine engine() const = 0;

  /// Whether Citus has spread the tables of links over workers; see postgres/citus.h. A statement
  /// can then join those only by a link's ID, and only with each other.
  [[nodiscard]] virtual bool is_sharded() const { return false; }

  /// Whether keys and IDs may be inserted without asking if they are free. If one is taken after
  /// all, the transaction is undone, and its work runs again with this being false.
  [[nodiscard]] virtual bool presumes_free_keys() const { return false; }

  virtual void query(std::string_view sql, Parameters parameters, const RowReader& read) = 0;

  /// Returns how many rows changed.
  virtual std::int64_t execute(std::string_view sql, Parameters parameters) = 0;

  /// As execute, inside a transaction, but it may travel with the next statement, and fail there.
  virtual void send(std::string_view sql, Parameters parameters) { execute(sql, parameters); }

  /// As send, for an `INSERT INTO ... VALUES (?1, ?2, ...)` whose text lasts as long as the
  /// program. The row may wait for more like it, until a statement of another kind comes.
  virtual void add_row(std::string_view insert, Parameters row) { send(insert, row); }

  /// As execute, for a statement that uses no table for which rows wait, so that they can wait on.
  virtual std::int64_t execute_apart(std::string_view sql, Parameters parameters) {
    return execute(sql, parameters);
  }

  /// Other transactions that are open now can commit events only above this position. Where
  /// writers take turns there is no such bound, since positions then rise with the commits.
  virtual std::int64_t lowest_open_position() { return INT64_MAX; }

  /// Lifts any time limit on a statement, until the transaction ends.
  virtual void allow_long_statements() {}

  /// What `read` makes of the last row, if there is one.
  template <typename Read>
  auto one(std::string_view sql, Parameters parameters, const Read& read) {
    std::optional<std::invoke_result_t<Read, SqlRow&>> result;
    query(sql, parameters, [&](SqlRow& row) { result = read(row); });
    return result;
  }

  template <typename Read>
  auto all(std::string_view sql, Parameters parameters, const Read& read) {
    std::vector<std::invoke_result_t<Read, SqlRow&>> results;
    query(sql, parameters, [&](SqlRow& row) { results.push_back(read(row)); });
    return results;
  }

  /// The first column of the last row, or zero.
  std::int64_t integer(std::string_view sql, Parameters parameters = {}) {
    return one(sql, parameters, [](SqlRow& row) { return row.integer(); }).value_or(0);
  }
};

/// A connection that can write.
class SqlWriter : public SqlConnection {
 public:
  /// Waits for its turn, and commits if `work` returns, or rolls back if it throws.
  virtual void in_write_transaction(const std::function<void()>& work) = 0;
  [[nodiscard]] virtual bool is_in_transaction() const = 0;
};

/// An SQL engine that holds the current schema. The promises are those of Store.
class SqlDatabase {
 public:
  using Work = std::function<void(SqlConnection&)>;

  virtual ~SqlDatabase() = default;

  virtual void read(const Work& work) = 0;
  virtual void read_briefly(const Work& work) { read(work); }
  virtual void read_snapshot(const Work& work);
  virtual void write(WriteScope scope, const Work& work) = 0;
  /// A failure of the store that one writer meets would meet the others too.
  [[nodiscard]] virtual bool fails_as_a_whole() const { return false; }
  /// Throws Error(unavailable) if commits are known to stall.
  virtual void require_moving_commits() {}
};

}  // namespace shorty
