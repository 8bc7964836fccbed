#include "cli/link_options.h"

#include "cli/io/line_reader.h"

namespace shorty::cli {
namespace {

Change<TimeInput> time_option(const Arguments& arguments, std::string_view name) {
  const auto text = arguments.text(name);
  if (!text) return std::nullopt;
  return *text == "never" ? std::optional<TimeInput>() : parse_time(*text, Zone::local);
}

}  // namespace

std::vector<Option> link_options(const std::vector<Option>& more) {
  std::vector<Option> options{
      {"alias", "KEY", "Use this key instead of a generated one"},
      {"expires", "TIME", "Stop working then: a date, a duration such as 7d, or never"},
      {"user", "NAME", "The owner (the token's owner, or your login name)"},
      {"title", "TEXT", "A title to search for and list"},
      {"tag", "TAG", "A tag to list by", true},
      {"starts", "TIME", "Answer 404 until then; never is no start time"},
      {"max-visits", "N", "Stop working after this many visits; never is no limit"},
      {"status", "301|302|307|308", "The status of the redirect (302)"},
      {"forward-query", "", "Add a visit's query to the target's"},
      {"forward-path", "", "Add a visit's path after the key to the target's"},
      {"password-stdin", "", "Ask visitors for the password on standard input's first line"},
  };
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

LinkInput read_link_options(const Arguments& arguments) {
  LinkInput input;
  input.alias = arguments.text("alias");
  input.user = arguments.text("user");
  input.title = arguments.text("title");
  if (arguments.has("tag")) input.tags = arguments.list("tag");
  input.expires = time_option(arguments, "expires");
  input.starts = time_option(arguments, "starts");
  if (const auto limit = arguments.text("max-visits")) {
    input.max_visits = *limit == "never" ? std::nullopt : arguments.integer("max-visits", 1);
  }
  if (const auto status = arguments.integer("status"))
    input.redirect_status = accept_redirect_status(*status);
  input.forward_query = arguments.either("forward-query", "no-forward-query");
  input.forward_path = arguments.either("forward-path", "no-forward-path");
  if (const auto has_password = arguments.either("password-stdin", "no-password")) {
    input.password = *has_password ? read_secret("password") : "";
  }
  return input;
}

}  // namespace shorty::cli
