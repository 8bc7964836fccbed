#pragma once

#include <optional>
#include <string>

namespace shorty::cli {

/// An empty variable is unset.
std::optional<std::string> variable(const std::string& name);

/// The folder in the variable `name`, else `below_home`. Empty if there is no home either.
std::optional<std::string> xdg_folder(const std::string& name, const std::string& below_home);

/// Replaces a leading `~/`, which the shell leaves in `--db=~/x` and in files.
std::string expand_home(const std::string& path);

std::string login_name();

}  // namespace shorty::cli
