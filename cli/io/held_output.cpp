#include "cli/io/held_output.h"

#include <sys/stat.h>
#include <unistd.h>

namespace shorty::cli {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1024} * 1024;

}  // namespace

HeldOutput::HeldOutput(Output& output) : output_(output) {
  struct stat status {};
  is_file_ = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

void HeldOutput::write(std::string_view text) {
  if (is_file_) return output_.write(text);
  newest_ += text;
  if (newest_.size() < kChunkBytes) return;
  older_.append(newest_);
  newest_.clear();
}

void HeldOutput::release() {
  for (std::uint64_t offset = 0; offset < older_.size(); offset += kChunkBytes) {
    output_.write(older_.read(offset, kChunkBytes));
  }
  output_.write(newest_);
}

}  // namespace shorty::cli
