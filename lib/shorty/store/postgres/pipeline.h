#pragma once

#include <memory>
#include <string>
#include <vector>

#include "shorty/base/string_map.h"
#include "shorty/base/time/clock.h"
#include "shorty/store/postgres/postgres_url.h"
#include "shorty/store/sql/sql.h"

struct pg_result;

namespace shorty {

/// One open connection in libpq's pipeline mode: statements are queued, and then cost one round
/// trip together. For one thread at a time.
class Pipeline {
 public:
  struct Reply {
    enum class Status {
      done,
      /// The server refused a statement, and skipped the rest.
      refused,
      /// After these two, the connection is of no more use.
      lost,
      timed_out,
    };

    /// Gives the last statement's rows to `read`.
    void read_rows(const SqlConnection::RowReader& read) const;
    [[nodiscard]] std::int64_t changed_rows() const;

    Status status = Status::done;
    /// The cause of a failure, or any warning.
    std::string message;
    std::shared_ptr<pg_result> last;
    /// The refusal came from a unique index.
    bool met_duplicate = false;
  };

  Pipeline(PostgresHandle handle, const Clock& clock);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Text that PostgreSQL cannot hold, with a NUL or bad UTF-8, is sent as null.
  void queue(std::string_view sql, SqlConnection::Parameters parameters);

  /// False if libpq might then send some of the queue ahead of the rest, so it should be run first.
  /// A server that waits for the rest does not count that as idle, and so would wait for a frozen
  /// process without limit.
  [[nodiscard]] bool has_room_for(std::string_view sql, SqlParameters parameters) const;

  /// Whether a statement with these parameters is safe from that when it is alone.
  static bool sends_at_once(SqlParameters parameters);

  /// Sends what is queued, and waits for all of the results.
  Reply run(std::int64_t timeout_ms);

 private:
  /// At most.
  [[nodiscard]] std::size_t bytes_of(std::string_view sql, SqlParameters parameters) const;
  const std::string& prepared(std::string_view sql, SqlConnection::Parameters parameters);
  Reply::Status await_result(std::int64_t deadline_ms);

  PostgresHandle handle_;
  const Clock& clock_;
  /// The names of prepared statements, by their text.
  StringMap<std::string> names_;
  std::uint64_t names_given_ = 0;
  /// For each result to come: the text being prepared, or none for a statement being run.
  std::vector<std::string> awaited_;
  std::size_t queued_bytes_ = 0;
  bool queue_failed_ = false;
  std::string warning_;
};

bool fits_postgres(const SqlValue& value);

}  // namespace shorty
