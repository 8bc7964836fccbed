#include "tests/unit/support/temp_store.h"

#include <cstdlib>
#include <filesystem>

#include "shorty/store/sql_store.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty::test {

struct TempStore::Parts {
  Parts(const std::string& path, Clock& clock) : database(path, clock), store(database) {}

  SqliteDatabase database;
  SqlStore store;
};

TempStore::TempStore() : folder_(std::filesystem::temp_directory_path() / "shorty-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
  parts_ = std::make_unique<Parts>(folder_ + "/shorty.db", clock_);
}

TempStore::~TempStore() {
  parts_.reset();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void TempStore::read(const Work& work) { parts_->store.read(work); }

void TempStore::write(const Work& work) {
  if (failing_) fail(ErrorCode::unavailable, "the disk is full");
  parts_->store.write(work);
  ++writes_;
}

SqlDatabase& TempStore::database() { return parts_->database; }

}  // namespace shorty::test
