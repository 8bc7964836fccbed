#include "cli/commands/commands.h"
#include "cli/context.h"
#include "shorty/ids/snowflake.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

IdRequest read_request(const Context& context) {
  const Arguments& arguments = context.arguments();
  IdRequest request;
  if (const auto scheme = arguments.text("scheme")) request.scheme = parse_scheme(*scheme);
  request.count = arguments.integer("count", 1).value_or(1);
  // As a standing setting, one of these is no reason to refuse another scheme; as a flag it is.
  const Settings& settings = context.settings();
  const auto applies = [&](std::string_view name) {
    return arguments.has(name) || (request.scheme == Scheme::snowflake && settings.text(name));
  };
  if (applies("datacenter"))
    request.datacenter = settings.integer("datacenter", 0, kDatacenters - 1);
  if (applies("machine")) request.machine = settings.integer("machine", 0, kMachines - 1);
  if (applies("epoch")) request.epoch = parse_epoch(settings.text("epoch").value_or(""));
  request.name = arguments.text("name");
  request.skip_to = arguments.integer("skip-to");
  request.step = arguments.integer("step", 1);
  request.offset = arguments.integer("offset");
  request.ip = arguments.text("ip");
  request.databases = arguments.text("databases");
  request.tables = arguments.text("tables");
  return request;
}

int run(Context& context) {
  Output& output = context.output();
  const bool json = context.json();
  context.operations().issue_ids(read_request(context), [&](std::string_view id) {
    if (json) output.write(R"({"id":")");
    output.write(id);
    output.write(json ? "\"}\n" : "\n");
  });
  return 0;
}

std::vector<Option> options() {
  std::vector<Option> options{
      {"count", "N", "How many (1)", false, 'n'},
      {"scheme", "SCHEME", "snowflake (default), uuid4, uuid7, ticket, step, sharded or random"},
      {"name", "NAME", "ticket, step, random: the counter (default)"},
      {"skip-to", "N", "ticket, step: first move the counter forward to N"},
      {"step", "K", "step: how many databases share the numbers"},
      {"offset", "J", "step: which of them this is, from 0"},
      {"ip", "ADDRESS", "sharded: the IPv4 address (this host's)"},
      {"databases", "LIST", "sharded: the active databases, as NUMBER[:WEIGHT],... (0)"},
      {"tables", "LIST", "sharded: the active tables, likewise (0)"},
  };
  const std::vector<Option>& snowflake = setting_options(SettingScope::generator);
  options.insert(options.begin() + 2, snowflake.begin(), snowflake.end());
  return options;
}

}  // namespace

Command gen_id_command() {
  return {.name = "gen-id",
          .summary = "Print new IDs that never repeat",
          .options = options(),
          .examples = {"shorty gen-id", "shorty gen-id -n 1000 --datacenter 1 --machine 7",
                       "shorty gen-id --scheme ticket --name invoices"},
          .run = run};
}

}  // namespace shorty::cli
