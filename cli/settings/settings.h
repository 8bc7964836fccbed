#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/settings/declaration.h"

namespace shorty::cli {

/// Weakest first.
enum class SettingSource { none, system_file, user_file, environment, flag };

/// Each setting's value from its strongest source. A value is checked only when it is asked for,
/// so a bad one stops only the commands that use it: `get` throws Error(invalid), naming the flag,
/// variable or file that it came from.
class Settings {
 public:
  /// Reads the environment and the files. Throws Error(invalid) for a bad file or an unknown key.
  explicit Settings(const Arguments& arguments);

  [[nodiscard]] SettingSource source(const Declaration& setting) const;
  /// Such as `--db` or `SHORTY_DB`.
  [[nodiscard]] std::string origin(const Declaration& setting) const;

  template <typename Kind>
  [[nodiscard]] typename Kind::Value get(const Setting<Kind>& setting) const {
    const auto given = last_given(setting);
    return given ? setting.kind.parse(*given) : setting.default_value;
  }

  template <typename Kind>
  [[nodiscard]] std::optional<typename Kind::Value> get(
      const OptionalSetting<Kind>& setting) const {
    const auto given = last_given(setting);
    return given ? std::optional(setting.kind.parse(*given)) : std::nullopt;
  }

  template <typename Kind>
  [[nodiscard]] std::vector<typename Kind::Value> get(const ListSetting<Kind>& setting) const {
    std::vector<typename Kind::Value> values;
    for (const GivenValue& given : all_given(setting)) values.push_back(setting.kind.parse(given));
    return values;
  }

 private:
  struct Entry {
    std::vector<std::string> texts;
    SettingSource source = SettingSource::none;
    std::string origin;
    std::string folder;
  };

  void add_files();
  void add_file(const std::string& path, SettingSource source);
  [[nodiscard]] std::vector<GivenValue> all_given(const Declaration& setting) const;
  [[nodiscard]] std::optional<GivenValue> last_given(const Declaration& setting) const;

  std::map<const Declaration*, Entry> entries_;
};

}  // namespace shorty::cli
