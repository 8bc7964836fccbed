#include "cli/settings/saved_login.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "cli/settings/environment.h"
#include "cli/settings/settings_file.h"
#include "shorty/base/error.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"

namespace shorty::cli {
namespace {

/// Empty if there is no home folder.
std::string login_path() {
  const auto folder = xdg_folder("XDG_CONFIG_HOME", ".config");
  return folder ? *folder + "/shorty/login.toml" : "";
}

/// JSON's escapes are TOML's too.
void append_line(std::string& text, std::string_view key, const std::string& value) {
  text += fmt::format("{} = ", key);
  append_json_string(text, value);
  text += '\n';
}

}  // namespace

std::optional<SavedLogin> read_login() {
  const std::string path = login_path();
  if (access(path.c_str(), F_OK) != 0) return std::nullopt;
  SavedLogin login;
  for (const FileSetting& line : read_settings_file(path)) {
    if (line.is_list) continue;
    if (line.key == "server") login.server = line.texts.front();
    if (line.key == "token") login.token = line.texts.front();
    if (line.key == "ca-file") login.ca_file = line.texts.front();
  }
  if (login.server.empty() || login.token.empty()) {
    fail(ErrorCode::invalid, "the login in {} is damaged; run 'shorty login' or 'shorty logout'",
         quote_path(path));
  }
  return login;
}

std::string save_login(const SavedLogin& login) {
  std::string path = login_path();
  if (path.empty()) fail(ErrorCode::unavailable, "there is no home folder to save the login in");
  std::string text;
  append_line(text, "server", login.server);
  append_line(text, "token", login.token);
  append_line(text, "ca-file", login.ca_file);
  std::error_code ignored;  // The next step fails too, and names the cause.
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  // This has mode 0600 from the start, whatever the umask and the old file's mode are.
  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());
  errno = file < 0 ? errno : ENOSPC;  // A short write sets none.
  const bool is_saved = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text) &&
                        fsync(file) == 0 && rename(draft.c_str(), path.c_str()) == 0;
  const std::string cause = system_message(errno);
  if (file >= 0) close(file);
  if (is_saved) return path;
  if (file >= 0) unlink(draft.c_str());
  fail(ErrorCode::unavailable, "cannot save the login in {}: {}", quote_path(path), cause);
}

bool forget_login() {
  const std::string path = login_path();
  if (unlink(path.c_str()) == 0) return true;
  if (errno == ENOENT) return false;
  const std::string cause = system_message(errno);
  fail(ErrorCode::unavailable, "cannot remove the login in {}: {}", quote_path(path), cause);
}

}  // namespace shorty::cli
