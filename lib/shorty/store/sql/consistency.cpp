#include "shorty/store/sql/consistency.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "shorty/base/text/escape.h"
#include "shorty/store/sql/link_check.h"
#include "shorty/store/sql/search/search_index.h"
#include "shorty/store/sql/sql_link_table.h"

namespace shorty {
namespace {

constexpr std::size_t kShownOfAKind = 10;

/// A query for the names of what breaks a rule, and what to say of each.
struct Rule {
  std::string_view query;
  std::string_view complaint;
};

constexpr auto kRules = std::to_array<Rule>({
    {"SELECT key FROM redirects WHERE NOT EXISTS (SELECT 1 FROM links WHERE id = link_id AND "
     "deleted_at IS NULL)",
     "the key {} leads to no link"},
    {"SELECT key FROM redirects k JOIN links l ON l.id = k.link_id WHERE k.domain_id != "
     "l.domain_id "
     "OR key NOT IN (coalesce(l.generated_key, ''), coalesce(l.alias, '')) "
     "AND instr('\n' || coalesce(l.other_aliases, '') || '\n', '\n' || key || '\n') = 0",
     "the key {} leads to a link that does not list it"},
    {"SELECT coalesce(alias, generated_key, CAST(id AS TEXT)) FROM links l WHERE deleted_at IS "
     "NULL "
     "AND NOT EXISTS (SELECT 1 FROM domains d WHERE d.id = l.domain_id AND is_removed = 0)",
     "the domain of the link {} is missing"},
    {"SELECT position FROM events e WHERE owner_id IS NULL AND NOT EXISTS (SELECT 1 FROM links l "
     "WHERE l.id = e.link_id AND l.revision >= e.revision)",
     "the event at position {} is for a link or a revision that is missing"},
    {"SELECT 'link_log' WHERE (SELECT count(*) FROM link_log) != 1",
     "the table {} does not have exactly one row"},
    {"SELECT tag FROM link_tags t LEFT JOIN links l ON l.id = t.link_id "
     "WHERE instr('\n' || coalesce(l.tags, '') || '\n', '\n' || tag || '\n') = 0",
     "the tag {} is indexed for a link that does not have it"},
    {"SELECT coalesce(alias, generated_key, CAST(id AS TEXT)) FROM links "
     "WHERE NOT EXISTS (SELECT 1 FROM users u WHERE u.id = user_id)",
     "the owner of the link {} is missing"},
    {"SELECT id FROM links WHERE alias IS NULL AND generated_key IS NULL",
     "the link with the ID {} has no key"},
    {"SELECT coalesce(alias, generated_key, CAST(id AS TEXT)) FROM links "
     "WHERE target = '' OR redirect_status NOT IN (301, 302, 307, 308)",
     "the link {} has no target, or a status that is no redirect"},
    {"SELECT link_id FROM (SELECT link_id FROM visit_totals UNION SELECT link_id FROM "
     "visit_counts) AS visited WHERE NOT EXISTS (SELECT 1 FROM links WHERE id = link_id)",
     "visits are counted for the missing link with the ID {}"},
    {"SELECT c.link_id FROM (SELECT link_id, max(day) AS day, sum(CASE WHEN browser != '' THEN "
     "visits ELSE 0 END) AS visits FROM visit_counts GROUP BY link_id) AS c LEFT JOIN visit_totals "
     "t ON t.link_id = c.link_id WHERE t.link_id IS NULL OR last_day < day OR counted < c.visits",
     "a report may miss visits of the link with the ID {}"},
    {"SELECT day FROM (SELECT day, visits, bots FROM day_totals UNION ALL SELECT day, -sum(CASE "
     "WHEN browser != '' THEN visits ELSE 0 END), -sum(CASE WHEN browser = '' THEN visits ELSE 0 "
     "END) FROM visit_counts GROUP BY day) AS sums GROUP BY day HAVING sum(visits) != 0 OR "
     "sum(bots) != 0",
     "the total of the day {} since 1970 differs from its visit counts"},
    {"SELECT id FROM tokens WHERE user_id NOT IN (SELECT id FROM users WHERE is_removed = 0)",
     "the token {} belongs to no user"},
    {"SELECT id FROM tokens WHERE parent_id IS NOT NULL AND parent_id NOT IN (SELECT id FROM "
     "tokens)",
     "the token {} has outlived the one that made it"},
    {"SELECT coalesce(alias, generated_key, CAST(id AS TEXT)) FROM links "
     "WHERE group_id != 0 AND group_id NOT IN (SELECT id FROM user_groups)",
     "the group of the link {} is missing"},
    {"SELECT group_id FROM group_members WHERE group_id NOT IN (SELECT id FROM user_groups WHERE "
     "is_removed = 0) OR user_id NOT IN (SELECT id FROM users WHERE is_removed = 0)",
     "the group with the ID {} is missing, or has a member who is"},
    {"SELECT subject FROM identities WHERE user_id NOT IN (SELECT id FROM users WHERE is_removed = "
     "0)",
     "the provider's subject {} signs in as no user"},
    {"SELECT token_id FROM sessions WHERE token_id NOT IN (SELECT id FROM tokens)",
     "a sign-in stands for the missing token {}"},
    {"SELECT 'id_state' WHERE (SELECT count(*) FROM id_state) != 1 OR EXISTS (SELECT 1 FROM "
     "id_state WHERE length(secret) != 32 OR ltrim(lower(secret), '0123456789abcdef') != '')",
     "the secret that keys are generated with is missing or malformed, in the table {}"},
});

class Checker {
 public:
  Checker(SqlConnection& sql, CheckReport& report) : sql_(sql), report_(report) {}

  void check_rules() {
    for (const Rule& rule : kRules) {
      of_this_kind_ = 0;
      sql_.query(rule.query, {}, [&](SqlRow& row) {
        add(fmt::format(fmt::runtime(rule.complaint), quote(row.text())));
      });
    }
  }

  void check_links() {
    of_this_kind_ = 0;
    SqlLinkTable links(sql_);
    LinkFilter filter{.oldest_first = true, .limit = 1000};
    for (auto page = links.list(filter); !page.empty(); page = links.list(filter)) {
      check_derived_rows(sql_, page, [&](std::string problem) { add(std::move(problem)); });
      report_.links += std::ssize(page);
      filter.after_id = page.back().id;
    }
  }

  void check_search() {
    of_this_kind_ = 0;
    search_index_of(sql_)->verify([&](std::int64_t id) {
      add(fmt::format("a search may miss the link with the ID {}", id));
    });
  }

 private:
  void add(std::string problem) {
    if (++of_this_kind_ <= kShownOfAKind) report_.problems.push_back(std::move(problem));
    if (of_this_kind_ == kShownOfAKind + 1) report_.problems.emplace_back("and more like these");
  }

  SqlConnection& sql_;
  CheckReport& report_;
  std::size_t of_this_kind_ = 0;
};

}  // namespace

CheckReport check_consistency(SqlConnection& sql) {
  CheckReport report;
  Checker checker(sql, report);
  checker.check_links();
  checker.check_rules();
  checker.check_search();
  return report;
}

CheckReport check_schema_parts(const std::vector<std::string>& expected,
                               const std::vector<std::string>& found) {
  CheckReport report;
  for (const std::string& part : expected) {
    if (std::find(found.begin(), found.end(), part) != found.end()) continue;
    if (report.problems.size() == kShownOfAKind) {
      report.problems.emplace_back("and more like these");
      break;
    }
    report.problems.push_back(fmt::format("the {} is missing", part));
  }
  return report;
}

}  // namespace shorty
