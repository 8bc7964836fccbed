#pragma once

#include <string>
#include <string_view>

#include "cli/io/output.h"
#include "shorty/transfer/sources/files.h"

namespace shorty::cli {

/// Holds what is written until the writer is done, so that a slow reader of standard output cannot
/// keep it waiting. A file keeps nobody waiting, so that is written at once.
class HeldOutput {
 public:
  explicit HeldOutput(Output& output);

  /// Past the first megabyte it needs a temporary file. Throws Error(unavailable) if that fails.
  void write(std::string_view text);

  /// Passes on all that is held.
  void release();

 private:
  Output& output_;
  bool is_file_ = false;
  FileSource older_;
  std::string newest_;
};

}  // namespace shorty::cli
