#pragma once

#include <string>

namespace shorty {

/// Tells whether another process has a database open, by the lock that each one keeps on the file.
/// Its descriptor is never closed, since that would drop this process's own locks. So it is for a
/// command, and not for a server.
class OtherProcesses {
 public:
  explicit OtherProcesses(std::string path) : path_(std::move(path)) {}

  /// True also if there is no telling.
  bool may_be_there();

 private:
  std::string path_;
  int descriptor_ = -1;
};

}  // namespace shorty
