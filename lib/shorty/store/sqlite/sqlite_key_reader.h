#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "shorty/service/redirect/file_finder.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty {

/// Reads keys through a mapping of the file. Beginning and ending a read transaction costs as much
/// as a lookup, so lookups in quick succession share one for as long as nothing is committed. An
/// open one holds up checkpoints, so a thread ends those that are left within milliseconds.
class SqliteKeyReader final : public KeyReader {
 public:
  SqliteKeyReader(SqliteDatabase& database, const Clock& clock);
  ~SqliteKeyReader() override;

  Answer read(const KeyRange& range) override;

 private:
  struct Reader;

  std::unique_ptr<Reader> take();
  void give_back(std::unique_ptr<Reader> reader);
  void end_idle_transactions();

  SqliteDatabase& database_;
  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::unique_ptr<Reader>> idle_;
  bool has_open_transactions_ = false;
  bool stopping_ = false;
  std::thread ender_;
};

}  // namespace shorty
