#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/table.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/service/accounts/account_operations.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int print_if_json(Context& context, const std::string& json) {
  if (context.json()) context.output().line(json);
  return 0;
}

int add(Context& context) {
  const Arguments& arguments = context.arguments();
  return print_if_json(
      context,
      to_json(context.operations().run(AddUser{arguments.operand(), arguments.has("admin")})));
}

int edit(Context& context) {
  const Arguments& arguments = context.arguments();
  const auto admin = arguments.either("admin", "member");
  if (!admin) fail(ErrorCode::invalid, "give --admin or --member");
  return print_if_json(context,
                       to_json(context.operations().run(EditUser{arguments.operand(), *admin})));
}

int list(Context& context) {
  std::vector<Table::Row> rows;
  for (const User& user : context.operations().run(ListUsers{}).users) {
    print_if_json(context, to_json(user));
    rows.push_back({user.name, user.admin ? "admin" : "member", format_time(user.created_at)});
  }
  if (!context.json()) Table(context.output(), {{"NAME"}, {"ROLE"}, {"CREATED"}}).print(rows);
  return 0;
}

int remove(Context& context) {
  const std::string& name = context.arguments().operand();
  context.operations().run(RemoveUser{name});
  return print_if_json(context,
                       JsonWriter().string("name", name).boolean("removed", true).finish());
}

}  // namespace

Command user_command() {
  const Option admin{"admin", "", "May manage users, tokens and everyone's links"};
  return {
      .name = "user",
      .summary = "Add, list, change and remove users",
      .examples = {"shorty user add dana --admin", "shorty user list"},
      .subcommands = {
          {.name = "add",
           .summary = "Add a user",
           .operand = "NAME",
           .options = {admin},
           .examples = {"shorty user add dana --admin"},
           .run = add},
          {.name = "list", .summary = "List users", .examples = {"shorty user list"}, .run = list},
          {.name = "edit",
           .summary = "Change a user's role",
           .operand = "NAME",
           .options = {admin, {"member", "", "May change only their own links"}},
           .examples = {"shorty user edit dana --member"},
           .run = edit},
          {.name = "remove",
           .summary = "Remove a user and their tokens; their links keep working",
           .operand = "NAME",
           .examples = {"shorty user remove dana"},
           .run = remove}}};
}

}  // namespace shorty::cli
