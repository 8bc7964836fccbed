#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shorty/store/sql/sql.h"

namespace shorty {

/// Gathers the rows of SqlConnection::add_row, to insert many with one statement. SQLite then keeps
/// its place at the end of each table and index, and PostgreSQL opens each of them only once.
class HeldRows {
 public:
  using Run = std::function<void(std::string_view sql, SqlParameters parameters)>;

  /// Whether these values of several rows may go in one statement.
  using Fits = bool (*)(SqlParameters rows);

  HeldRows(SqlEngine engine, Run run, Fits fits = nullptr)
      : engine_(engine), run_(std::move(run)), fits_(fits) {}

  void add(std::string_view insert, SqlParameters row);

  /// These two leave none.
  void write();
  void drop();

  [[nodiscard]] bool may_have_any() const { return may_have_any_; }

 private:
  /// The rows for one table.
  struct Batch {
    std::string_view insert_one;
    std::size_t width = 0;
    /// By the number of rows that they insert.
    std::map<std::size_t, std::string> inserts{};
    /// Until they are written, a text's `integer` is its size, and its bytes are in `texts`.
    std::vector<SqlValue> values{};
    std::string texts{};
  };

  std::string_view insert_of(Batch& batch, std::size_t rows) const;
  void write(Batch& batch);

  SqlEngine engine_;
  Run run_;
  Fits fits_;
  std::vector<Batch> batches_;
  bool may_have_any_ = false;
};

}  // namespace shorty
