#include "shorty/store/postgres/postgres_connection.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdlib>

#include "shorty/store/postgres/libpq.h"
#include "tests/unit/support/check.h"

namespace shorty::test {
namespace {

const char* postgres_url() { return std::getenv("SHORTY_TEST_POSTGRESQL"); }

bool lacks_plain_postgres() {
  return postgres_url() == nullptr || std::getenv("SHORTY_TEST_CITUS") != nullptr;
}

std::uint64_t bytes_sent(int socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  REQUIRE(getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0);
  return info.tcpi_bytes_sent;
}

}  // namespace

TEST_CASE("a pipeline sends nothing while it has room" * doctest::skip(lacks_plain_postgres())) {
  PostgresHandle handle = PostgresUrl(postgres_url(), "the test", true).connect();
  const int socket = LIBPQ(PQsocket)(handle.get());
  Pipeline pipeline(std::move(handle), system_clock());
  const std::string text(200, 'x');
  for (const auto& row : {std::vector<SqlValue>(), std::vector<SqlValue>(3, text),
                          std::vector<SqlValue>(30, SqlValue(INT64_MIN))}) {
    std::string sql = "SELECT 0";
    for (std::size_t i = 1; i <= row.size(); ++i) sql += fmt::format(", ?{}", i);
    const std::uint64_t before = bytes_sent(socket);
    while (pipeline.has_room_for(sql, row)) pipeline.queue(sql, row);
    pipeline.queue("COMMIT", {});
    CHECK(bytes_sent(socket) == before);
    CHECK(pipeline.run(kMinuteMs).status == Pipeline::Reply::Status::done);
    CHECK(bytes_sent(socket) > before);
  }
}

TEST_CASE("held rows do not stand in the way of a savepoint after a refusal" *
          doctest::skip(lacks_plain_postgres())) {
  PostgresEndpoint endpoint({.url = postgres_url()}, system_clock());
  PostgresConnection sql(endpoint, WriteScope::accounts);
  constexpr std::string_view kAddNumber = "INSERT INTO numbers (number) VALUES (?1)";
  sql.in_write_transaction([&] {
    sql.execute("CREATE TEMPORARY TABLE numbers (number integer)", {});
    for (int number = 1; number <= 40; ++number) sql.add_row(kAddNumber, {number});
    sql.send("SAVEPOINT part", {});
    sql.add_row(kAddNumber, {1000});
    check_fails(ErrorCode::unavailable, "division", [&] { sql.execute_apart("SELECT 1 / 0", {}); });
    sql.execute("ROLLBACK TO part", {});
    sql.add_row(kAddNumber, {41});
  });
  CHECK(sql.integer("SELECT sum(number) FROM numbers") == 41 * 42 / 2);
}

}  // namespace shorty::test
