#pragma once

#include <optional>
#include <string>

namespace shorty::cli {

/// What `shorty login` keeps for later commands, in a file that only its user can read.
struct SavedLogin {
  /// As BaseUrl::text gives it.
  std::string server;
  std::string token;
  /// An absolute path, or empty for none.
  std::string ca_file;
};

/// Empty if there is none. Throws Error(invalid) if the file is damaged.
std::optional<SavedLogin> read_login();

/// Replaces any other, all at once, and gives the file's path. Throws Error(unavailable).
std::string save_login(const SavedLogin& login);

/// False if there was none. Throws Error(unavailable).
bool forget_login();

}  // namespace shorty::cli
