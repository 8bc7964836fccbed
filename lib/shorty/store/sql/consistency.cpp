#include "shorty/store/sql/consistency.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "shorty/base/text/escape.h"
#include "shorty/store/sql/link_check.h"
#include "shorty/store/sql/search/search_index.h"
#include "shorty/store/sql/sql_link_table.h"
#include "shorty/store/sql/target_index.h"

namespace shorty {
namespace {

constexpr std::size_t kShownOfAKind = 10;

/// On Citus, how a table that is not sharded by link comes to meet its links: a slice of it at a
/// time goes to the coordinator, with the links that it names.
struct Slicing {
  std::string_view table;
  std::string_view column;
  std::string_view its_links;
};

constexpr Slicing kKeysByStem{"redirects", "stem", "id IN (SELECT link_id FROM redirects)"};
constexpr Slicing kEventsByLink{"events", "link_id", "id BETWEEN ?1 AND ?2"};

/// A query for the names of what breaks a rule, and what to say of each.
struct Rule {
  std::string_view query;
  std::string_view complaint;
  const Slicing* slicing = nullptr;
  /// On Citus, a small table that must be sent to the shards.
  std::string_view sent = {};
};

constexpr auto kRulesOfStrayKeys = std::to_array<Rule>({
    {"SELECT key FROM redirects WHERE NOT EXISTS (SELECT 1 FROM links WHERE id = link_id AND "
     "deleted_at IS NULL)",
     "the key {} leads to no link", &kKeysByStem},
    {"SELECT key FROM redirects k JOIN links l ON l.id = k.link_id WHERE k.domain_id != "
     "l.domain_id "
     "OR key NOT IN (coalesce(l.generated_key, ''), coalesce(l.alias, '')) "
     "AND instr('\n' || coalesce(l.other_aliases, '') || '\n', '\n' || key || '\n') = 0",
     "the key {} leads to a link that does not list it", &kKeysByStem},
});

constexpr auto kRules = std::to_array<Rule>({
    {"SELECT coalesce(alias, generated_key, CAST(id AS TEXT)) FROM links l WHERE deleted_at IS "
     "NULL "
     "AND NOT EXISTS (SELECT 1 FROM domains d WHERE d.id = l.domain_id AND is_removed = 0)",
     "the domain of the link {} is missing", nullptr, "domains"},
    {"SELECT position FROM events e WHERE owner_id IS NULL AND NOT EXISTS (SELECT 1 FROM links l "
     "WHERE l.id = e.link_id AND l.revision >= e.revision)",
     "the event at position {} is for a link or a revision that is missing", &kEventsByLink},
    {"SELECT 'link_log' WHERE (SELECT count(*) FROM link_log) != 1",
     "the table {} does not have exactly one row"},
    {"SELECT tag FROM link_tags t LEFT JOIN links l ON l.id = t.link_id "
     "WHERE instr('\n' || coalesce(l.tags, '') || '\n', '\n' || tag || '\n') = 0",
     "the tag {} is indexed for a link that does not have it"},
    {"SELECT coalesce(alias, generated_key, CAST(id AS TEXT)) FROM links "
     "WHERE NOT EXISTS (SELECT 1 FROM users u WHERE u.id = user_id)",
     "the owner of the link {} is missing", nullptr, "users"},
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

  /// After check_links.
  void check_rules() {
    if (sql_.integer("SELECT count(*) FROM redirects") != keys_found_) {
      for (const Rule& rule : kRulesOfStrayKeys) check(rule);
    }
    for (const Rule& rule : kRules) check(rule);
  }

  void check_links() {
    of_this_kind_ = 0;
    SqlLinkTable links(sql_);
    LinkFilter filter{.oldest_first = true, .limit = 1000};
    for (auto page = links.list(filter); !page.empty(); page = links.list(filter)) {
      keys_found_ +=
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

  void check_targets() {
    if (sql_.engine() != SqlEngine::sqlite) return;
    of_this_kind_ = 0;
    TargetIndex(sql_, SqlAccess::read).verify([&](std::int64_t id) {
      add(fmt::format("the link with the ID {} cannot be found by its target", id));
    });
  }

 private:
  void check(const Rule& rule) {
    of_this_kind_ = 0;
    const auto complain = [&](SqlRow& row) {
      add(fmt::format(fmt::runtime(rule.complaint), quote(row.text())));
    };
    if (sql_.is_sharded() && !rule.sent.empty()) {
      return sql_.query(fmt::format("WITH {0} AS MATERIALIZED (SELECT * FROM shorty.{0}) {1}",
                                    rule.sent, rule.query),
                        {}, complain);
    }
    if (!sql_.is_sharded() || rule.slicing == nullptr) return sql_.query(rule.query, {}, complain);
    const auto& [table, column, its_links] = *rule.slicing;
    const std::string end_of_slice = fmt::format(
        "SELECT {1} FROM {0} WHERE {1} >= ?1 ORDER BY {1} LIMIT 1 OFFSET 50000", table, column);
    const std::string query = fmt::format(
        "WITH {0} AS MATERIALIZED (SELECT * FROM shorty.{0} WHERE {1} BETWEEN ?1 AND ?2), links AS "
        "MATERIALIZED (SELECT id, domain_id, revision, deleted_at, generated_key, alias, "
        "other_aliases FROM shorty.links WHERE {2}) {3}",
        table, column, its_links, rule.query);
    for (std::int64_t first = INT64_MIN;;) {
      const std::int64_t last =
          sql_.one(end_of_slice, {first}, [](SqlRow& row) { return row.integer(); })
              .value_or(INT64_MAX);
      sql_.query(query, {first, last}, complain);
      if (last == INT64_MAX) return;
      first = last + 1;
    }
  }

  void add(std::string problem) {
    if (++of_this_kind_ <= kShownOfAKind) report_.problems.push_back(std::move(problem));
    if (of_this_kind_ == kShownOfAKind + 1) report_.problems.emplace_back("and more like these");
  }

  SqlConnection& sql_;
  CheckReport& report_;
  std::size_t of_this_kind_ = 0;
  std::int64_t keys_found_ = 0;
};

}  // namespace

CheckReport check_consistency(SqlConnection& sql) {
  CheckReport report;
  Checker checker(sql, report);
  checker.check_links();
  checker.check_rules();
  checker.check_search();
  checker.check_targets();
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
