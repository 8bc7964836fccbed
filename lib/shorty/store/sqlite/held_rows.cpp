#include "shorty/store/sqlite/held_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kRowsAtOnce = 32;

}  // namespace

HeldRows::Batch::Batch(std::string_view insert, std::size_t row_width)
    : insert_one(insert), width(row_width) {
  const std::size_t into = insert.find("INTO");
  const std::size_t row_start = insert.find("(?1");
  const std::string row = '(' + join(std::vector<std::string>(width, "?"), ",") + ')';
  // OR FAIL spares SQLite a journal for the statement. A failure undoes the whole work anyway.
  insert_all = fmt::format("INSERT OR FAIL {}{}{}", insert.substr(into, row_start - into),
                           join(std::vector(kRowsAtOnce, row), ","),
                           insert.substr(insert.find(')', row_start) + 1));
}

void HeldRows::add(std::string_view insert, SqlParameters row) {
  const auto found = std::find_if(batches_.begin(), batches_.end(), [&](const Batch& batch) {
    return batch.insert_one.data() == insert.data();
  });
  Batch& batch = found != batches_.end() ? *found : batches_.emplace_back(insert, row.size());
  for (const SqlValue& value : row) {
    SqlValue& kept = batch.values.emplace_back(value);
    if (value.kind != SqlValue::Kind::text) continue;
    kept.integer = std::ssize(value.text);
    batch.texts += value.text;
  }
  may_have_any_ = true;
  if (batch.values.size() == kRowsAtOnce * batch.width) write(batch);
}

void HeldRows::write(Batch& batch) {
  std::string_view texts = batch.texts;
  for (SqlValue& value : batch.values) {
    if (value.kind != SqlValue::Kind::text) continue;
    value.text = texts.substr(0, static_cast<std::size_t>(value.integer));
    texts.remove_prefix(value.text.size());
  }
  const bool is_full = batch.values.size() == kRowsAtOnce * batch.width;
  const std::size_t step = is_full ? batch.values.size() : batch.width;
  try {
    for (std::size_t at = 0; at < batch.values.size(); at += step) {
      run_(is_full ? std::string_view(batch.insert_all) : batch.insert_one,
           std::span(batch.values).subspan(at, step));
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
