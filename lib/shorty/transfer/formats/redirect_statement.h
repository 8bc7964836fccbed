#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

/// One statement of Netlify's `_redirects`, or of the settings of nginx or Apache.
using Statement = std::vector<std::string>;

/// A line's statements. In nginx's, `{` is the last word of one that opens a block, and `}` stands
/// alone.
std::vector<Statement> statements_in(std::string_view line);

struct ListedRedirect {
  /// A path, or a whole URL.
  std::string source;
  std::string target;
  /// Empty if the statement gives none.
  std::string status;
  bool forwards_query = false;
  bool forwards_path = false;
};

/// `Redirect`, `RedirectMatch`, `RewriteRule`, `rewrite` and their kin. Empty for any other
/// statement, and for a rewrite that stays inside the server. These three throw Error(invalid) for
/// a redirect that no link can stand for.
std::optional<ListedRedirect> read_directive(const Statement& words);

/// nginx's `return` inside that `location`.
ListedRedirect read_return(const Statement& words, const Statement& location);

/// `SOURCE TARGET [STATUS]`. Netlify forwards the query, and a map of nginx's does not.
ListedRedirect read_pair(const Statement& words, bool in_map);

}  // namespace shorty
