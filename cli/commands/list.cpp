#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/table.h"
#include "shorty/service/links/link_json.h"

namespace shorty::cli {
namespace {

Table::Row row_for_program(const LinkView& link) {
  return {link.key,
          link.short_url,
          link.target,
          link.user,
          format_time(link.created_at),
          link.expires_at ? format_time(*link.expires_at) : "",
          std::to_string(link.visits),
          link.title};
}

std::string status_of(const LinkView& link) {
  switch (state_of(link, link.visits, system_clock().now())) {
    case LinkState::disabled: return "disabled";
    case LinkState::expired: return "expired";
    case LinkState::used_up: return "used up";
    case LinkState::not_started: return "from " + format_date(link.starts_at.value_or(0));
    case LinkState::live: break;
  }
  return link.expires_at ? "to " + format_date(*link.expires_at) : "live";
}

Table::Row row_for_person(const LinkView& link) {
  return {link.key,        link.target,
          link.user,       format_date(link.created_at),
          status_of(link), std::to_string(link.visits),
          link.title};
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  Output& output = context.output();
  LinkQuery query{.search = arguments.text("search").value_or(""),
                  .tag = arguments.text("tag").value_or(""),
                  .user = arguments.text("user").value_or("")};
  for (const char* option : {"tag", "user"}) {
    // With an unset shell variable, `list --tag "$x" | ... delete -` would delete every link.
    if (arguments.text(option) == "") fail(ErrorCode::invalid, "--{} is empty", option);
  }
  Table table(output, {{"KEY"},
                       {"TARGET", true},
                       {"USER", true},
                       {"CREATED"},
                       {"STATUS"},
                       {"VISITS"},
                       {"TITLE", true}});
  std::int64_t left = arguments.integer("limit", 1).value_or(INT64_MAX);
  bool found_any = false;
  do {
    query.limit = std::min(left, kMaxPageSize);
    const LinkPage page = context.operations().list_links(query);
    std::vector<Table::Row> rows;
    for (const LinkView& link : page.links) {
      if (context.json()) {
        output.line(to_json(link));
      } else {
        rows.push_back(output.is_terminal() ? row_for_person(link) : row_for_program(link));
      }
    }
    table.print(std::move(rows));
    found_any |= !page.links.empty();
    left -= static_cast<std::int64_t>(page.links.size());
    query.cursor = page.next_cursor;
  } while (left > 0 && !query.cursor.empty());
  if (!found_any && output.is_terminal()) print_message("no links; 'shorty create URL' makes one");
  return 0;
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .summary = "List links, newest first",
      .options = {{"search", "TEXT", "Only those with this text in a key, target, title or tag"},
                  {"tag", "TAG", "Only those with this tag"},
                  {"user", "NAME", "Only this user's"},
                  {"limit", "N", "At most this many"}},
      .examples = {"shorty list --search docs", "shorty list --tag team --json | jq .longURL"},
      .run = run};
}

}  // namespace shorty::cli
