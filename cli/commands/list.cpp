#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/table.h"
#include "shorty/base/text/text.h"
#include "shorty/links/fields/link_json.h"
#include "shorty/service/links/link_lists.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

/// What other commands take for this very link. A bare key would be the default domain's.
std::string name_of(const Link& link) {
  if (link.domain.empty()) return link.key();
  if (link.short_url.empty()) return link.domain + '/' + link.key();
  return link.short_url.substr(link.short_url.find("://") + 3);
}

Table::Row row_for_program(const Link& link) {
  return {name_of(link),
          link.short_url,
          link.target,
          link.user,
          format_time(link.created_at),
          link.expires_at ? format_time(*link.expires_at) : "",
          std::to_string(link.visits),
          link.title};
}

std::string status_of(const Link& link) {
  switch (state_of(link, system_clock().now())) {
    case LinkState::disabled: return "disabled";
    case LinkState::expired: return "expired";
    case LinkState::used_up: return "used up";
    case LinkState::not_started: return "from " + format_date(link.starts_at.value_or(0));
    case LinkState::deleted: return "deleted " + format_date(link.deleted_at.value_or(0));
    case LinkState::live: break;
  }
  return link.expires_at ? "to " + format_date(*link.expires_at) : "live";
}

Table::Row row_for_person(const Link& link) {
  return {name_of(link),   link.target,
          link.user,       format_date(link.created_at),
          status_of(link), std::to_string(link.visits),
          link.title};
}

int run_list(Context& context) {
  const Arguments& arguments = context.arguments();
  Output& output = context.output();
  ListLinks query{.searches = arguments.list("search"),
                  .tags = arguments.list("tag"),
                  .user = arguments.text("user").value_or(""),
                  .domain = arguments.text("domain").value_or(""),
                  .state = arguments.text("state").value_or(""),
                  .shared = arguments.has("shared"),
                  .group = arguments.text("group").value_or("")};
  for (const char* option : {"tag", "user", "domain", "state", "group"}) {
    // With an unset shell variable, `list --tag "$x" | ... delete -` would delete every link.
    for (const std::string& value : arguments.list(option)) {
      if (value.empty()) fail(ErrorCode::invalid, "--{} is empty", option);
    }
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
    const LinkPage page = context.operations().run(query);
    std::vector<Table::Row> rows;
    for (const Link& link : page.links) {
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
  return {.name = "list",
          .summary = "List links, newest first",
          .options = {{"search", "TEXT", "Only those with this text in a key, target, title or tag",
                       true},
                      {"tag", "TAG", "Only those with this tag", true},
                      {"domain", "HOST", "Only those on this domain, or on default"},
                      {"state", join({kStateNames.begin(), kStateNames.end()}, "|"),
                       "Only those in this state (all but the deleted)"},
                      {"user", "NAME", "Only this user's"},
                      {"shared", "", "Those that are shared or belong to your groups"},
                      {"group", "NAME", "Only this group's"},
                      {"limit", "N", "At most this many"}},
          .examples = {"shorty list --search docs", "shorty list --tag team --json | jq .longURL"},
          .run = run_list};
}

}  // namespace shorty::cli
