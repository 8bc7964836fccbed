#include "shorty/store/sqlite/sqlite_key_reader.h"

#include "shorty/store/sql/sql_domain_table.h"
#include "shorty/store/sql/sql_key_table.h"

namespace shorty {
namespace {

constexpr std::int64_t kQuickSuccessionUs = 1000;
constexpr std::chrono::milliseconds kLongestIdleTransaction(10);
constexpr std::size_t kMaxIdleKeyReaders = 16;

}  // namespace

struct SqliteKeyReader::Reader {
  explicit Reader(std::unique_ptr<SqliteConnection> opened)
      : sql(std::move(opened)), files(sql->files()), mapped_bytes(files.file_bytes()) {
    sql->map_file();
    files.keep_mapping();
  }

  Answer read(const KeyRange& range, std::int64_t now_us) {
    // Before a transaction begins, so that it is never older than the state that it is known by.
    LogState state = files.log_state();
    const bool is_unchanged = !state.salt.empty() && state == known_state;
    if (!is_unchanged) sql->roll_back();
    if (!sql->is_in_transaction() && now_us - last_read_us < kQuickSuccessionUs) {
      sql->execute("BEGIN", {});
    }
    if (!is_unchanged) {
      domains_version = SqlDomainTable(*sql).version();
      known_state = std::move(state);
      is_outgrown = files.file_bytes() > 2 * mapped_bytes;
    }
    last_read_us = now_us;
    return {SqlKeyTable(*sql).rows(range), domains_version};
  }

  std::unique_ptr<SqliteConnection> sql;
  OpenFiles files;
  const std::int64_t mapped_bytes;
  bool is_outgrown = false;
  LogState known_state;
  std::int64_t domains_version = 0;
  std::int64_t last_read_us = 0;
};

SqliteKeyReader::SqliteKeyReader(SqliteDatabase& database, const Clock& clock)
    : database_(database), clock_(clock), ender_([this] { end_idle_transactions(); }) {}

SqliteKeyReader::~SqliteKeyReader() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  ender_.join();
}

KeyReader::Answer SqliteKeyReader::read(const KeyRange& range) {
  Answer answer;
  if (std::unique_ptr<Reader> reader = take()) {
    database_.require_lately_intact(*reader->sql);
    answer = reader->read(range, clock_.steady_us());
    if (!reader->is_outgrown) give_back(std::move(reader));
  } else {
    database_.read([&](SqlConnection& sql) {
      answer = {SqlKeyTable(sql).rows(range), SqlDomainTable(sql).version()};
    });
  }
  return answer;
}

std::unique_ptr<SqliteKeyReader::Reader> SqliteKeyReader::take() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    std::unique_ptr<SqliteConnection> opened = database_.open_lasting_reader();
    return opened ? std::make_unique<Reader>(std::move(opened)) : nullptr;
  }
  std::unique_ptr<Reader> reader = std::move(idle_.back());
  idle_.pop_back();
  return reader;
}

void SqliteKeyReader::give_back(std::unique_ptr<Reader> reader) {
  const std::scoped_lock lock(mutex_);
  if (idle_.size() == kMaxIdleKeyReaders) return;
  if (reader->sql->is_in_transaction() && !std::exchange(has_open_transactions_, true)) {
    wake_.notify_one();
  }
  idle_.push_back(std::move(reader));
}

void SqliteKeyReader::end_idle_transactions() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    wake_.wait(lock, [&] { return stopping_ || has_open_transactions_; });
    wake_.wait_for(lock, kLongestIdleTransaction, [&] { return stopping_; });
    for (const auto& reader : idle_) reader->sql->roll_back();
    has_open_transactions_ = false;
  }
}

}  // namespace shorty
