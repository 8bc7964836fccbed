#include "shorty/base/concurrency/pool.h"

#include <atomic>
#include <thread>

#include "shorty/base/error.h"
#include "tests/unit/support/check.h"

namespace shorty::test {
namespace {

struct PooledConnection {
  [[nodiscard]] bool is_usable() const { return !is_lost; }
  bool is_lost = false;
};

}  // namespace

TEST_CASE("no borrower is left waiting while connections are lost and refused") {
  std::atomic<int> attempts{0};
  std::atomic<int> loans{0};
  std::atomic<int> refusals{0};
  std::atomic<int> out{0};
  std::atomic<bool> was_overdrawn{false};
  Pool<PooledConnection> pool(2, [&] {
    if (attempts++ % 4 != 3) fail(ErrorCode::unavailable, "refused");
    return std::make_unique<PooledConnection>();
  });
  const auto borrow_once = [&] {
    try {
      pool.lend([&](PooledConnection& connection) {
        if (++out > 2) was_overdrawn = true;
        std::this_thread::yield();
        connection.is_lost = loans++ % 2 == 0;
        --out;
      });
    } catch (const Error&) {
      ++refusals;
    }
  };
  // In short rounds, since a later loan would wake a borrower that had been forgotten.
  for (int round = 0; round < 300; ++round) {
    std::vector<std::jthread> borrowers(8);
    for (std::jthread& borrower : borrowers) borrower = std::jthread(borrow_once);
  }
  CHECK(loans + refusals == 2400);
  CHECK(loans > 0);
  CHECK_FALSE(was_overdrawn);
}

}  // namespace shorty::test
