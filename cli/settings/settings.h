#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/parsing/command.h"

namespace shorty::cli {

enum class SettingScope { global, generator, server };

/// The flags of a scope's settings.
const std::vector<Option>& setting_options(SettingScope scope);

/// Weakest first.
enum class SettingSource { none, system_file, user_file, environment, flag };

/// Each setting's value from its strongest source. The getters throw Error(invalid), naming the
/// flag, variable or file that a bad value came from.
class Settings {
 public:
  /// Reads the environment and the files. Throws Error(invalid) for a bad file or an unknown key.
  explicit Settings(const Arguments& arguments);

  [[nodiscard]] SettingSource source(std::string_view name) const;
  /// Such as `--db` or `SHORTY_DB`.
  [[nodiscard]] std::string origin(std::string_view name) const;

  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name, std::int64_t min,
                                                    std::int64_t max) const;
  /// The value's place among `choices`.
  [[nodiscard]] std::optional<std::size_t> choice(
      std::string_view name, std::initializer_list<std::string_view> choices) const;
  /// `~/` is the home folder, and a relative path in a file starts from that file's folder.
  [[nodiscard]] std::optional<std::string> path(std::string_view name) const;

 private:
  struct Value {
    std::vector<std::string> texts;
    SettingSource source = SettingSource::none;
    std::string origin;
    std::string folder;
  };

  void add_file(const std::string& path, SettingSource source);

  std::map<std::string, Value, std::less<>> values_;
};

}  // namespace shorty::cli
