#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/epoch_option.h"
#include "cli/settings/general_settings.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/decoding/layout.h"
#include "shorty/ids/schemes/snowflake.h"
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
  const auto applies = [&](const Declaration& which) {
    const SettingSource source = settings.source(which);
    return source == SettingSource::flag ||
           (source != SettingSource::none && request.scheme == Scheme::snowflake);
  };
  if (applies(setting::kDatacenter)) request.datacenter = settings.get(setting::kDatacenter);
  if (applies(setting::kMachine)) request.machine = settings.get(setting::kMachine);
  if (applies(setting::kEpoch))
    request.epoch = read_epoch(settings.get(setting::kEpoch).value_or(""));
  request.name = arguments.text("name");
  request.skip_to = arguments.integer("skip-to");
  request.step = arguments.integer("step", 1);
  request.offset = arguments.integer("offset");
  request.ip = arguments.text("ip");
  request.databases = arguments.text("databases");
  request.tables = arguments.text("tables");
  return request;
}

/// Also reads `-7d`, since a range query mostly starts in the past.
UnixMs read_instant(std::string_view text) {
  const UnixMs now = system_clock().now();
  const auto ago_ms = text.starts_with('-') ? parse_duration(text.substr(1)) : std::nullopt;
  return ago_ms ? now - *ago_ms : parse_time(text, Zone::local).at(now);
}

const Layout& read_floor_layout(const Arguments& arguments) {
  const Scheme scheme = parse_scheme(arguments.text("scheme").value_or("snowflake"));
  if (scheme == Scheme::snowflake)
    return parse_layout(arguments.text("layout").value_or("twitter"));
  if (scheme != Scheme::uuid7 && scheme != Scheme::sharded) {
    fail(ErrorCode::invalid,
         "the option 'floor' does not apply to the scheme {}; it is for snowflake, uuid7, sharded",
         scheme_name(scheme));
  }
  if (arguments.has("layout")) {
    fail(ErrorCode::invalid,
         "the option 'layout' does not apply to the scheme {}; it is for snowflake",
         scheme_name(scheme));
  }
  return parse_layout(scheme == Scheme::uuid7 ? "uuid" : "sharded");
}

std::string lowest_id(const Context& context, std::string_view instant) {
  const Arguments& arguments = context.arguments();
  for (const std::string_view name : {"count", "datacenter", "machine", "name", "skip-to", "step",
                                      "offset", "ip", "databases", "tables"}) {
    if (!arguments.has(name)) continue;
    fail(ErrorCode::invalid, "the option '{}' does not apply to --floor, which issues no ID", name);
  }
  const Layout& layout = read_floor_layout(arguments);
  // A standing epoch is that of the IDs issued here, not of another layout.
  const bool has_epoch = arguments.has("epoch") || &layout == &all_layouts().front();
  const auto epoch = has_epoch ? context.settings().get(setting::kEpoch) : std::nullopt;
  return format_id(floor_id(layout, read_instant(instant),
                            epoch ? std::optional(read_epoch(*epoch)) : std::nullopt));
}

int run(Context& context) {
  Output& output = context.output();
  const bool json = context.json();
  std::string object;
  // Only whole lines are written, so that runs that append to one file do not splice their IDs.
  const auto print = [&](std::string_view id) {
    output.line(json ? object.assign(R"({"id":")").append(id).append("\"}") : id);
  };
  if (const auto instant = context.arguments().text("floor")) {
    print(lowest_id(context, *instant));
    return 0;
  }
  if (context.arguments().has("layout")) {
    fail(ErrorCode::invalid, "the option 'layout' is for --floor; choose new IDs with --scheme");
  }
  context.operations().issue_ids(read_request(context), print);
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
      {"floor", "TIME", "Issue nothing; print the lowest ID of that instant (-7d is a week ago)"},
      {"layout", "LAYOUT", "With --floor: a layout of decode-id (twitter)"},
  };
  const std::vector<Option> snowflake = setting_options(SettingScope::generator);
  options.insert(options.begin() + 2, snowflake.begin(), snowflake.end());
  return options;
}

}  // namespace

Command gen_id_command() {
  return {.name = "gen-id",
          .summary = "Print new IDs that never repeat",
          .options = options(),
          .examples = {"shorty gen-id", "shorty gen-id -n 1000 --datacenter 1 --machine 7",
                       "shorty gen-id --scheme ticket --name invoices",
                       "shorty gen-id --scheme sharded --tables 1,2,3:2,4:2",
                       "shorty gen-id --floor 2026-01-01 --layout discord"},
          .run = run,
          .may_need_no_database = true};
}

}  // namespace shorty::cli
