#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/parsing/command.h"
#include "cli/settings/value_kinds.h"

namespace shorty::cli {

/// Which commands take a setting as a flag: all, those that issue IDs, or `serve`.
enum class SettingScope { global, generator, server };

/// What the parser, the help and the reader of files know of a setting. Making one of its three
/// forms below, at namespace scope, is all that it takes to add a flag, a variable and a file key.
class Declaration {
 public:
  using ListSplitter = std::vector<std::string> (*)(std::string_view text);

  Declaration(const Declaration&) = delete;
  Declaration& operator=(const Declaration&) = delete;

  /// In the order of their declarations.
  static const std::vector<const Declaration*>& all();

  const SettingScope scope;
  const Option option;
  /// Null unless the setting is repeatable.
  const ListSplitter split_list;

 protected:
  Declaration(SettingScope where, std::string_view name, const ValueKind& kind,
              std::string_view help, const std::string& shown_default, ListSplitter splitter);
  ~Declaration() = default;
};

/// A setting with a default, which the help shows.
template <typename Kind>
struct Setting : Declaration {
  Setting(SettingScope where, std::string_view name, const Kind& of_kind,
          const typename Kind::Value& by_default, std::string_view help)
      : Declaration(where, name, of_kind, help, of_kind.show(by_default), nullptr),
        kind(of_kind),
        default_value(by_default) {}

  const Kind kind;
  const typename Kind::Value default_value;
};

/// A setting that may be absent.
template <typename Kind>
struct OptionalSetting : Declaration {
  OptionalSetting(SettingScope where, std::string_view name, const Kind& of_kind,
                  std::string_view help)
      : Declaration(where, name, of_kind, help, {}, nullptr), kind(of_kind) {}

  const Kind kind;
};

/// A repeatable setting.
template <typename Kind>
struct ListSetting : Declaration {
  ListSetting(SettingScope where, std::string_view name, const Kind& of_kind, std::string_view help)
      : Declaration(where, name, of_kind, help, {}, Kind::split_list), kind(of_kind) {}

  const Kind kind;
};

/// The flags of a scope's settings.
std::vector<Option> setting_options(SettingScope scope);

}  // namespace shorty::cli
