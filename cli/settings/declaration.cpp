#include "cli/settings/declaration.h"

namespace shorty::cli {
namespace {

std::vector<const Declaration*>& declarations() {
  static std::vector<const Declaration*> list;
  return list;
}

}  // namespace

Declaration::Declaration(SettingScope where, std::string_view name, const ValueKind& kind,
                         std::string_view help, const std::string& shown_default,
                         ListSplitter splitter)
    : scope(where),
      option{std::string(name), kind.placeholder,
             std::string(help) + (shown_default.empty() ? "" : " (" + shown_default + ')'),
             splitter != nullptr},
      split_list(splitter) {
  declarations().push_back(this);
}

const std::vector<const Declaration*>& Declaration::all() { return declarations(); }

std::vector<Option> setting_options(SettingScope scope) {
  std::vector<Option> options;
  for (const Declaration* setting : Declaration::all()) {
    if (setting->scope == scope) options.push_back(setting->option);
  }
  return options;
}

}  // namespace shorty::cli
