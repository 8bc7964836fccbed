#include "cli/settings/settings.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "cli/settings/environment.h"
#include "cli/settings/general_settings.h"
#include "cli/settings/settings_file.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"

namespace shorty::cli {
namespace {

std::string variable_of(std::string_view setting) {
  std::string name = "SHORTY_";
  for (const char c : setting) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

}  // namespace

Settings::Settings(const Arguments& arguments) {
  for (const Declaration* setting : Declaration::all()) {
    const std::string& name = setting->option.name;
    const std::string variable_name = variable_of(name);
    if (arguments.has(name)) {
      entries_[setting] = {arguments.list(name), SettingSource::flag, "--" + name};
    } else if (const auto text = variable(variable_name)) {
      entries_[setting] = {
          setting->split_list != nullptr ? setting->split_list(*text) : std::vector{*text},
          SettingSource::environment, variable_name};
    }
  }
  add_files();
}

void Settings::add_files() {
  if (const auto only = get(setting::kConfig)) return add_file(*only, SettingSource::user_file);
  const std::string system_file =
      variable("SHORTY_SYSTEM_CONFIG").value_or("/etc/shorty/config.toml");
  if (access(system_file.c_str(), R_OK) == 0) add_file(system_file, SettingSource::system_file);
  const auto folder = xdg_folder("XDG_CONFIG_HOME", ".config");
  const std::string user_file = folder.value_or("") + "/shorty/config.toml";
  if (folder && access(user_file.c_str(), F_OK) == 0) add_file(user_file, SettingSource::user_file);
}

void Settings::add_file(const std::string& path, SettingSource source) {
  const std::vector<const Declaration*>& known = Declaration::all();
  for (FileSetting& line : read_settings_file(path)) {
    const auto found = std::find_if(known.begin(), known.end(), [&](const Declaration* setting) {
      return setting->option.name == line.key;
    });
    const std::string origin = fmt::format("{} in {}", quote(line.key), quote_path(path));
    if (found == known.end() || *found == &setting::kConfig) {
      fail(ErrorCode::invalid, "unknown key {}; keys are named like the flags, as in base-url",
           origin);
    }
    if (line.is_list && !(*found)->option.repeatable)
      fail(ErrorCode::invalid, "{} takes one value", origin);
    if (Entry& entry = entries_[*found]; entry.source < source)
      entry = {std::move(line.texts), source, origin, path.substr(0, path.rfind('/') + 1)};
  }
}

SettingSource Settings::source(const Declaration& setting) const {
  const auto found = entries_.find(&setting);
  return found == entries_.end() ? SettingSource::none : found->second.source;
}

std::string Settings::origin(const Declaration& setting) const {
  const auto found = entries_.find(&setting);
  return found == entries_.end() ? "--" + setting.option.name : found->second.origin;
}

std::vector<GivenValue> Settings::all_given(const Declaration& setting) const {
  std::vector<GivenValue> values;
  if (const auto found = entries_.find(&setting); found != entries_.end()) {
    const Entry& entry = found->second;
    for (const std::string& text : entry.texts)
      values.push_back({text, entry.origin, entry.folder});
  }
  return values;
}

std::optional<GivenValue> Settings::last_given(const Declaration& setting) const {
  const std::vector<GivenValue> values = all_given(setting);
  if (values.empty()) return std::nullopt;
  values.back().require_text();
  return values.back();
}

}  // namespace shorty::cli
