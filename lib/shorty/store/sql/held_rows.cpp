#include "shorty/store/sql/held_rows.h"

#include <algorithm>
#include <array>

namespace shorty {
namespace {

/// Only a few sizes, since each is a statement to prepare.
constexpr std::array<std::size_t, 4> kRowsInAStatement{32, 12, 4, 1};

}  // namespace

std::string_view HeldRows::insert_of(Batch& batch, std::size_t rows) const {
  if (rows == 1) return batch.insert_one;
  std::string& insert = batch.inserts[rows];
  if (!insert.empty()) return insert;
  const std::string_view one = batch.insert_one;
  const std::size_t into = one.find("INTO");
  const std::size_t row_start = one.find("(?1");
  const bool is_sqlite = engine_ == SqlEngine::sqlite;
  // OR FAIL spares SQLite a journal for the statement. A failure undoes the whole work anyway.
  insert = is_sqlite ? "INSERT OR FAIL " : "INSERT ";
  insert += one.substr(into, row_start - into);
  for (std::size_t i = 0; i < rows * batch.width; ++i) {
    insert += i == 0 ? "(?" : i % batch.width == 0 ? "),(?" : ",?";
    // SQLite numbers them by itself, and far faster.
    if (!is_sqlite) insert += std::to_string(i + 1);
  }
  return insert += one.substr(one.find(')', row_start));
}

void HeldRows::add(std::string_view insert, SqlParameters row) {
  const auto found = std::find_if(batches_.begin(), batches_.end(), [&](const Batch& batch) {
    return batch.insert_one.data() == insert.data();
  });
  Batch& batch =
      found != batches_.end() ? *found : batches_.emplace_back(Batch{insert, row.size()});
  for (const SqlValue& value : row) {
    SqlValue& kept = batch.values.emplace_back(value);
    if (value.kind != SqlValue::Kind::text) continue;
    kept.integer = std::ssize(value.text);
    batch.texts += value.text;
  }
  may_have_any_ = true;
  if (batch.values.size() == kRowsInAStatement.front() * batch.width) write(batch);
}

void HeldRows::write(Batch& batch) {
  std::string_view texts = batch.texts;
  for (SqlValue& value : batch.values) {
    if (value.kind != SqlValue::Kind::text) continue;
    value.text = texts.substr(0, static_cast<std::size_t>(value.integer));
    texts.remove_prefix(value.text.size());
  }
  try {
    std::span<const SqlValue> left = batch.values;
    for (const std::size_t rows : kRowsInAStatement) {
      const std::size_t size = rows * batch.width;
      while (left.size() >= size && (rows == 1 || fits_ == nullptr || fits_(left.first(size)))) {
        run_(insert_of(batch, rows), left.first(size));
        left = left.subspan(size);
      }
    }
  } catch (...) {
    drop();
    throw;
  }
  batch.values.clear();
  batch.texts.clear();
}

void HeldRows::write() {
  for (Batch& batch : batches_) write(batch);
  may_have_any_ = false;
}

void HeldRows::drop() {
  batches_.clear();
  may_have_any_ = false;
}

}  // namespace shorty
