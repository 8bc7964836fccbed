#include "cli/commands/commands.h"
#include "cli/io/inputs.h"
#include "cli/link_options.h"
#include "shorty/base/text/escape.h"
#include "shorty/links/fields/link_json.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int run(Context& context) {
  Operations& operations = context.operations();
  return for_each_input(context, Gaps::kept, [&](std::string_view key) {
    const Resolution resolution = operations.run(Resolve{link_named(context, key)});
    context.output().line(context.json() ? to_json(resolution)
                                         : escape_controls(resolution.target));
  });
}

}  // namespace

Command resolve_command() {
  return {.name = "resolve",
          .summary = "Print where keys or short URLs lead, counting no visit",
          .operand = "KEY",
          .many_operands = true,
          .options = {domain_option()},
          .examples = {"shorty resolve docs", "shorty resolve http://localhost:8080/3fT9xQ2b",
                       "shorty resolve - < keys.txt"},
          .run = run};
}

}  // namespace shorty::cli
