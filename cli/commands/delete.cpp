#include "cli/commands/commands.h"
#include "cli/io/inputs.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int run(Context& context) {
  Operations& operations = context.operations();
  return for_each_input(context, Gaps::dropped, [&](std::string_view key) {
    operations.delete_link(key);
    if (context.json())
      context.output().line(JsonWriter().string("key", key).boolean("deleted", true).finish());
  });
}

}  // namespace

Command delete_command() {
  return {.name = "delete",
          .summary = "Delete links, with all their keys and statistics",
          .operand = "KEY",
          .many_operands = true,
          .examples = {"shorty delete docs", "shorty list --tag old | cut -f1 | shorty delete -"},
          .run = run};
}

}  // namespace shorty::cli
