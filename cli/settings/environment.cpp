#include "cli/settings/environment.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace shorty::cli {
namespace {

std::optional<std::string> home_folder() {
  if (auto home = variable("HOME")) return home;
  const passwd* account = getpwuid(geteuid());
  return account != nullptr ? std::optional<std::string>(account->pw_dir) : std::nullopt;
}

}  // namespace

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<std::string> xdg_folder(const std::string& name, const std::string& below_home) {
  // The XDG specification says to ignore a relative path.
  if (auto folder = variable(name); folder && folder->starts_with('/')) return folder;
  const auto home = home_folder();
  return home ? std::optional(*home + '/' + below_home) : std::nullopt;
}

std::string expand_home(const std::string& path) {
  const auto home = path.starts_with("~/") ? home_folder() : std::nullopt;
  return home ? *home + path.substr(1) : path;
}

std::string login_name() {
  for (const char* name : {"LOGNAME", "USER"}) {
    if (const auto login = variable(name)) return *login;
  }
  const passwd* account = getpwuid(geteuid());
  return account != nullptr ? account->pw_name : std::to_string(geteuid());
}

}  // namespace shorty::cli
