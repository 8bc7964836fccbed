#include "shorty/transfer/formats/redirect_statement.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/transfer/formats/columns.h"

namespace shorty {
namespace {

bool drop_end(std::string& text, std::string_view end) {
  if (!text.ends_with(end)) return false;
  text.resize(text.size() - end.size());
  return true;
}

[[noreturn]] void refuse_pattern(std::string_view pattern) {
  fail(ErrorCode::invalid,
       "{} is a pattern, and a key is one path; make a link with --forward-path or --template",
       quote(pattern));
}

/// For a regular expression that matches one path, or that hands on all that lies beneath one.
ListedRedirect from_expression(const std::string& pattern, std::string target) {
  ListedRedirect redirect;
  std::string path = pattern.substr(pattern.starts_with('^') ? 1 : 0);
  if (path.starts_with("/?")) path.erase(0, 2);
  drop_end(path, "$");
  if (target.ends_with("$1") && (drop_end(path, "(.*)") || drop_end(path, "(/.*)?"))) {
    redirect.forwards_path = drop_end(target, "$1");
  }
  drop_end(path, "/?");
  for (std::size_t i = 0; i < path.size(); ++i) {
    const bool is_escaped = path[i] == '\\' && i + 1 < path.size() && contains("./-_", path[i + 1]);
    if (!is_escaped && contains("\\^$*+?()[]{}|", path[i])) refuse_pattern(pattern);
    redirect.source += path[is_escaped ? ++i : i];
  }
  if (!redirect.source.starts_with('/')) redirect.source.insert(0, "/");
  redirect.target = std::move(target);
  return redirect;
}

/// Refuses a target that the server would have filled in for each visit.
ListedRedirect without_variables(ListedRedirect redirect) {
  std::string& target = redirect.target;
  if (drop_end(target, "$is_args$args") || drop_end(target, "$is_args$query_string") ||
      drop_end(target, "?$args") || drop_end(target, "?$query_string")) {
    redirect.forwards_query = true;
  }
  if (contains(target, '$') || contains(target, "%{")) {
    fail(ErrorCode::invalid, "the target {} has a variable, which shorty cannot fill in",
         quote(target));
  }
  return redirect;
}

std::string status_named(const std::string& word) {
  const std::string lower = to_lower(word);
  if (lower == "permanent") return "301";
  if (lower == "temp" || lower == "redirect") return "302";
  return lower == "seeother" ? "303" : lower == "gone" ? "410" : word;
}

/// `Redirect [STATUS] PATH URL`, and the same with a regular expression.
ListedRedirect read_apache_redirect(const std::string& name, Statement words) {
  std::string status = name == "redirectpermanent" ? "301" : "302";
  if (const std::string named = status_named(words[1]); is_digits(named)) {
    status = named;
    words.erase(words.begin());
  }
  if (words.size() != 3) fail(ErrorCode::invalid, "the redirect needs both a path and a target");
  ListedRedirect redirect = name == "redirectmatch"
                                ? without_variables(from_expression(words[1], words[2]))
                                : ListedRedirect{words[1], words[2], {}, false, true};
  redirect.status = status;
  redirect.forwards_query = !contains(redirect.target, '?');
  return redirect;
}

std::optional<ListedRedirect> read_rewrite_rule(const Statement& words) {
  std::string status = contains(words[2], "://") ? "302" : "";
  std::optional<bool> forwards_query;
  const std::string flags =
      words.size() > 3 ? to_lower(words[3].substr(1, words[3].size() - 2)) : "";
  for (std::string_view flag : split(flags, ',')) {
    const std::string_view name = take_until(flag, '=');
    if (is_one_of(name, "r redirect"))
      status = flag.empty() ? "302" : status_named(std::string(flag));
    if (is_one_of(name, "qsa qsappend qsd qsdiscard")) forwards_query = name[2] == 'a';
    if (is_one_of(name, "p proxy")) return std::nullopt;
  }
  if (status.empty()) return std::nullopt;
  ListedRedirect redirect = without_variables(from_expression(words[1], words[2]));
  redirect.status = status;
  redirect.forwards_query = forwards_query.value_or(!contains(redirect.target, '?'));
  drop_end(redirect.target, "?");
  return redirect;
}

std::optional<ListedRedirect> read_nginx_rewrite(const Statement& words) {
  const std::string status = status_named(words.back());
  if (!is_digits(status) && !contains(words[2], "://")) return std::nullopt;
  std::string target = words[2];
  const bool drops_query = drop_end(target, "?");
  ListedRedirect redirect = without_variables(from_expression(words[1], target));
  redirect.status = is_digits(status) ? status : "302";
  redirect.forwards_query |= !drops_query;
  return redirect;
}

}  // namespace

std::vector<Statement> statements_in(std::string_view line) {
  std::vector<Statement> statements(1);
  for (line = trim(line); !line.empty() && !line.starts_with('#'); line = trim(line)) {
    const bool is_quoted = contains("\"'", line.front());
    const std::size_t end =
        std::min(is_quoted ? line.find(line.front(), 1) : line.find_first_of(" \t"), line.size());
    std::string word(is_quoted ? line.substr(1, end - 1) : line.substr(0, end));
    line.remove_prefix(std::min(end + 1, line.size()));
    const bool closes = !is_quoted && (word == "}" || word.ends_with(";}")) && drop_end(word, "}");
    const bool opens = !is_quoted && drop_end(word, "{");
    const bool ends = !is_quoted && drop_end(word, ";");
    if (!word.empty()) statements.back().push_back(std::move(word));
    if (opens) statements.back().emplace_back("{");
    if (closes) statements.push_back({"}"});
    if (opens || ends || closes) statements.emplace_back();
  }
  std::erase(statements, Statement());
  return statements;
}

std::optional<ListedRedirect> read_directive(const Statement& words) {
  if (words.size() < 3) return std::nullopt;
  const std::string name = to_lower(words.front());
  if (is_one_of(name, "redirect redirectpermanent redirecttemp redirectmatch")) {
    return read_apache_redirect(name, words);
  }
  if (name == "rewriterule") return read_rewrite_rule(words);
  return name == "rewrite" ? read_nginx_rewrite(words) : std::nullopt;
}

ListedRedirect read_return(const Statement& words, const Statement& location) {
  const std::string& path = location[location.size() - 2];
  ListedRedirect redirect =
      location[1].starts_with('~')
          ? from_expression(path, words.back())
          : ListedRedirect{path.substr(path.starts_with('=') ? 1 : 0), words.back()};
  if (redirect.source.starts_with('@')) refuse_pattern(path);
  redirect.status = words.size() > 2 ? words[1] : "302";
  return without_variables(std::move(redirect));
}

ListedRedirect read_pair(const Statement& words, bool in_map) {
  if (words.size() < 2) fail(ErrorCode::invalid, "the line is not like '/path URL [status]'");
  if (words.size() > 3 || (words.size() == 3 && !is_digit(words[2].front()))) {
    fail(ErrorCode::invalid,
         "the redirect of {} has conditions or more words than a path, a URL and a status",
         quote(words[0]));
  }
  if (words[0].starts_with('~')) {
    return without_variables(
        from_expression(words[0].substr(words[0].starts_with("~*") ? 2 : 1), words[1]));
  }
  ListedRedirect redirect{words[0], words[1], words.size() == 3 ? words[2] : "", !in_map};
  drop_end(redirect.status, "!");
  if (redirect.target.ends_with("/:splat") && drop_end(redirect.source, "/*")) {
    redirect.forwards_path = drop_end(redirect.target, ":splat");
  }
  if (redirect.source.find_first_of("*?") != std::string::npos || contains(redirect.source, "/:")) {
    refuse_pattern(words[0]);
  }
  return in_map ? without_variables(std::move(redirect)) : redirect;
}

}  // namespace shorty
