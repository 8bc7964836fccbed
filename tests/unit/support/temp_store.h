#pragma once

#include <memory>
#include <string>

#include "shorty/service/store.h"
#include "shorty/store/sql.h"
#include "tests/unit/support/fake_clock.h"

namespace shorty::test {

/// A real SQLite store in a temporary folder, with a fake clock.
class TempStore final : public Store {
 public:
  TempStore();
  ~TempStore() override;

  void read(const Work& work) override;
  void write(const Work& work) override;

  FakeClock& clock() { return clock_; }
  SqlDatabase& database();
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
