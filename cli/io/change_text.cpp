#include "cli/io/change_text.h"

#include "shorty/base/text/text.h"
#include "shorty/links/rules/rule_json.h"

namespace shorty::cli {
namespace {

std::string value_text(const Json* value) {
  if (value == nullptr) return {};
  if (value->find("when") != nullptr)
    return read_rules_json({Json::Kind::array, "", "", {*value}}).front();
  std::vector<std::string> items;
  for (const Json& item : value->children) items.push_back(value_text(&item));
  return value->text + join(items, ", ");
}

}  // namespace

std::string change_text(const HistoryEntry& entry) {
  std::vector<std::string> parts;
  for (const Json& change : entry.changes.children) {
    // The action says that already.
    if (change.name == "deletionTime" && entry.action == Action::remove) continue;
    const std::string from = change.name == "password" ? "" : value_text(change.find("from"));
    const std::string to = value_text(change.find("to"));
    parts.push_back(fmt::format("{}: {}{}", change.name, from.empty() ? "" : from + " -> ",
                                to.empty() ? "(none)" : to));
  }
  return join(parts, "; ");
}

std::vector<std::string> entry_cells(const HistoryEntry& entry) {
  // A dash, so that a shell's `read` keeps its columns.
  return {format_time(entry.time), entry.actor.empty() ? "-" : entry.actor,
          std::string(kActionNames.at(static_cast<std::size_t>(entry.action)))};
}

}  // namespace shorty::cli
