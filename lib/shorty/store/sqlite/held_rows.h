#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shorty/store/sql/sql.h"

namespace shorty {

/// Gathers the rows of SqlConnection::add_row, to insert many with one statement. SQLite then keeps
/// its place at the end of each table and index, where it would search it anew for each row.
class HeldRows {
 public:
  using Run = std::function<void(std::string_view sql, SqlParameters parameters)>;

  explicit HeldRows(Run run) : run_(std::move(run)) {}

  void add(std::string_view insert, SqlParameters row);

  /// These two leave none.
  void write();
  void drop();

  [[nodiscard]] bool may_have_any() const { return may_have_any_; }

 private:
  /// The rows for one table.
  struct Batch {
    Batch(std::string_view insert, std::size_t row_width);

    std::string_view insert_one;
    std::string insert_all;
    std::size_t width;
    /// Until they are written, a text's `integer` is its size, and its bytes are in `texts`.
    std::vector<SqlValue> values;
    std::string texts;
  };

  void write(Batch& batch);

  Run run_;
  std::vector<Batch> batches_;
  bool may_have_any_ = false;
};

}  // namespace shorty
