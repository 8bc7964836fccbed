#pragma once

#include <memory>
#include <string>

#include "shorty/service/store.h"
#include "tests/unit/support/fake_clock.h"

namespace shorty::test {

/// A real, empty store with a fake clock: on SQLite in a temporary folder or, one at a time, in the
/// PostgreSQL database that SHORTY_TEST_POSTGRESQL names.
class TempStore final : public Store {
 public:
  TempStore();
  ~TempStore() override;

  void read(const Work& work) override;
  void write_in(WriteScope scope, const Work& work) override;
  void read_snapshot(const Work& work) override;
  void require_ready() override;

  FakeClock& clock() { return clock_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }

  /// While set, every write fails as on a full disk.
  void set_failing(bool failing) { failing_ = failing; }
  [[nodiscard]] int writes() const { return writes_; }

 private:
  struct Parts;

  FakeClock clock_;
  std::string folder_;
  std::unique_ptr<Parts> parts_;
  std::atomic<bool> failing_{false};
  std::atomic<int> writes_{0};
};

}  // namespace shorty::test
