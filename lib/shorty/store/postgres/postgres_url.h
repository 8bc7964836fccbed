#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>

struct pg_conn;

namespace shorty {

using PostgresHandle = std::unique_ptr<pg_conn, void (*)(pg_conn*)>;

/// A `postgresql://` URL of one or more hosts. Thread-safe.
class PostgresUrl {
 public:
  /// Throws Error(invalid), naming `origin` and no part of the URL.
  PostgresUrl(const std::string& url, std::string_view origin, bool needs_primary);

  /// Such as `db1:5432,db2:5432/shorty`.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Starts with the host that answered last, since each one that hangs costs a timeout. Throws
  /// Error(unavailable).
  PostgresHandle connect();

 private:
  std::map<std::string, std::string> options_;
  std::string name_;
  std::atomic<std::size_t> first_host_{0};
};

/// A message of libpq's on one line, without its guesses at the cause.
std::string one_line(std::string_view message);

}  // namespace shorty
