#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/table.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/text.h"
#include "shorty/service/accounts/group_operations.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int print_if_json(Context& context, const Group& group) {
  if (context.json()) context.output().line(to_json(group));
  return 0;
}

int add_group(Context& context) {
  return print_if_json(context, context.operations().run(AddGroup{context.arguments().operand()}));
}

template <typename Change>
int change_members(Context& context) {
  const std::vector<std::string>& words = context.arguments().operands;
  if (words.size() < 2) fail(ErrorCode::invalid, "give a group's name, and then its users");
  return print_if_json(
      context, context.operations().run(Change{{words.front(), {words.begin() + 1, words.end()}}}));
}

int list_groups(Context& context) {
  std::vector<Table::Row> rows;
  for (const Group& group : context.operations().run(ListGroups{}).groups) {
    print_if_json(context, group);
    rows.push_back({group.name, format_time(group.created_at), join(group.users, ", ")});
  }
  if (!context.json())
    Table(context.output(), {{"NAME"}, {"CREATED"}, {"USERS", true}}).print(rows);
  return 0;
}

int remove_group(Context& context) {
  const std::string& name = context.arguments().operand();
  context.operations().run(RemoveGroup{name});
  if (context.json()) {
    context.output().line(JsonWriter().string("name", name).boolean("removed", true).finish());
  }
  return 0;
}

}  // namespace

Command group_command() {
  return {.name = "group",
          .summary = "Manage groups, whose members edit the group's links together",
          .examples = {"shorty group add docs", "shorty group join docs dana erin"},
          .subcommands = {{.name = "add",
                           .summary = "Add a group",
                           .operand = "NAME",
                           .examples = {"shorty group add docs"},
                           .run = add_group},
                          {.name = "list",
                           .summary = "List groups, and who is in them",
                           .examples = {"shorty group list"},
                           .run = list_groups},
                          {.name = "join",
                           .summary = "Put users in a group; give the group's name first",
                           .operand = "NAME",
                           .many_operands = true,
                           .examples = {"shorty group join docs dana erin"},
                           .run = change_members<JoinGroup>},
                          {.name = "leave",
                           .summary = "Take users out of a group; give the group's name first",
                           .operand = "NAME",
                           .many_operands = true,
                           .examples = {"shorty group leave docs erin"},
                           .run = change_members<LeaveGroup>},
                          {.name = "remove",
                           .summary = "Remove a group; its links stay with their owners",
                           .operand = "NAME",
                           .examples = {"shorty group remove docs"},
                           .run = remove_group}}};
}

}  // namespace shorty::cli
