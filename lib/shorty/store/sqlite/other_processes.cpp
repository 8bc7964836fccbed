#include "shorty/store/sqlite/other_processes.h"

#include <fcntl.h>
#include <unistd.h>

namespace shorty {

bool OtherProcesses::may_be_there() {
  if (descriptor_ < 0) descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  whole_file.l_whence = SEEK_SET;
  return fcntl(descriptor_, F_GETLK, &whole_file) != 0 || whole_file.l_type != F_UNLCK;
}

}  // namespace shorty
