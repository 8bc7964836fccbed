#include "cli/layout_options.h"

#include "cli/settings/general_settings.h"
#include "shorty/ids/schemes/snowflake.h"

namespace shorty::cli {

UnixMs read_epoch(std::string_view text) {
  const UnixMs epoch = parse_epoch(text);
  if (const auto warning = epoch_warning(epoch)) print_message(*warning);
  return epoch;
}

LayoutChoice read_layout_choice(const Context& context) {
  const Arguments& arguments = context.arguments();
  const Settings& settings = context.settings();
  LayoutChoice choice{.layout = arguments.text("layout"),
                      .tick = arguments.text("tick"),
                      .named_layouts = settings.get(setting::kNamedLayout)};
  // A standing epoch is that of the IDs issued here, not of another layout.
  if (const auto epoch = settings.get(setting::kEpoch))
    (arguments.has("epoch") ? choice.epoch : choice.own_epoch) = read_epoch(*epoch);
  return choice;
}

std::vector<std::string> layout_names() {
  std::vector<std::string> names;
  for (const Layout& layout : all_layouts()) names.push_back(layout.name);
  return names;
}

}  // namespace shorty::cli
