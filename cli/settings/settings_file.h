#pragma once

#include <string>
#include <vector>

namespace shorty::cli {

struct FileSetting {
  std::string key;
  /// As they would be typed after the flag.
  std::vector<std::string> texts;
  bool is_list = false;
};

/// Reads a TOML file of flat keys. Throws Error(invalid), naming the file and the line.
std::vector<FileSetting> read_settings_file(const std::string& path);

}  // namespace shorty::cli
