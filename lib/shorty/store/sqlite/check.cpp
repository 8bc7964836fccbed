#include "shorty/store/sqlite/check.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "shorty/base/crypto.h"
#include "shorty/base/escape.h"
#include "shorty/base/text.h"
#include "shorty/base/unicode.h"
#include "shorty/store/sql_link_table.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/schema.h"

namespace shorty {
namespace {

constexpr std::size_t kShownOfAKind = 10;

/// A query for the names of what breaks a rule, and what to say of each.
struct Rule {
  std::string_view query;
  std::string_view complaint;
};

constexpr auto kRules = std::to_array<Rule>({
    {"SELECT key FROM link_keys WHERE link_id NOT IN (SELECT id FROM links)",
     "the key {} leads to no link"},
    {"SELECT key FROM link_keys k JOIN links l ON l.id = k.link_id WHERE key IS NOT "
     "l.generated_key "
     "AND key IS NOT l.alias AND NOT instr(char(10) || coalesce(l.other_aliases, '') || char(10), "
     "char(10) || key || char(10))",
     "the key {} leads to a link that does not list it"},
    {"SELECT tag FROM link_tags t LEFT JOIN links l ON l.id = t.link_id WHERE NOT instr(char(10) "
     "|| "
     "coalesce(l.tags, '') || char(10), char(10) || tag || char(10))",
     "the tag {} is indexed for a link that does not have it"},
    {"SELECT coalesce(alias, generated_key, id) FROM links WHERE user_id NOT IN (SELECT id FROM "
     "users)",
     "the owner of the link {} is missing"},
    {"SELECT id FROM links WHERE alias IS NULL AND generated_key IS NULL",
     "the link with the ID {} has no key"},
    {"SELECT coalesce(alias, generated_key, id) FROM links WHERE target = '' OR redirect_status "
     "NOT IN (301, 302, 307, 308)",
     "the link {} has no target, or a status that is no redirect"},
    {"SELECT link_id FROM visit_totals WHERE link_id NOT IN (SELECT id FROM links) UNION SELECT "
     "link_id FROM visit_counts WHERE link_id NOT IN (SELECT id FROM links)",
     "visits are counted for the missing link with the ID {}"},
    {"SELECT id FROM tokens WHERE user_id NOT IN (SELECT id FROM users WHERE removed = 0)",
     "the token {} belongs to no user"},
    {"SELECT token_id FROM sessions WHERE token_id NOT IN (SELECT id FROM tokens)",
     "a sign-in stands for the missing token {}"},
    {"SELECT 'id_state' WHERE (SELECT count(*) FROM id_state) != 1 OR EXISTS (SELECT 1 FROM "
     "id_state WHERE length(secret) != 32 OR lower(secret) GLOB '*[^0-9a-f]*')",
     "the secret that keys are generated with is missing or malformed, in the table {}"},
});

std::string first_text(SqlRow& row) { return row.text(); }

/// Compares the size in the file's header with its real one, which SQLite calls only `malformed`.
std::optional<std::string> truncation(const std::string& path) {
  std::array<unsigned char, 32> header{};
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool whole = read(descriptor, header.data(), header.size()) == std::ssize(header);
  const std::int64_t size = lseek(descriptor, 0, SEEK_END);
  close(descriptor);
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::int64_t value = 0;
    for (std::size_t i = 0; i < bytes; ++i) value = value * 256 + header.at(at + i);
    return value;
  };
  const std::int64_t expected = number(16, 2) * number(28, 4);
  const std::string_view magic = "SQLite format 3";
  if (!whole || !std::equal(magic.begin(), magic.end(), header.begin()) || size >= expected)
    return {};
  return fmt::format("the file is cut short: it has {} of its {} bytes", size, expected);
}

class Checker {
 public:
  Checker(SqlConnection& sql, CheckReport& report) : sql_(sql), report_(report) {}

  void check_pages() {
    try {
      sql_.query("PRAGMA integrity_check(10)", {}, [&](SqlRow& row) {
        const std::string text = row.text();
        for (const std::string_view line : split(text, '\n')) {
          if (line != "ok" && !line.starts_with("***"))
            add("damaged pages: " + escape_controls(line));
        }
      });
    } catch (const Error& error) {
      if (report_.problems.empty()) add(error.what());
    }
  }

  void check_schema(Clock& clock) {
    constexpr std::string_view kParts =
        "SELECT type || ' ' || name FROM sqlite_master UNION ALL SELECT 'column ' || m.name || '.' "
        "|| c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'";
    LockPatience patience{clock, 0};
    SqliteConnection model("a new database", SqliteConnection::Mode::in_memory, patience);
    migrate(model, clock.now());
    const std::vector<std::string> parts = sql_.all(kParts, {}, first_text);
    for (const std::string& part : model.all(kParts, {}, first_text)) {
      if (std::find(parts.begin(), parts.end(), part) == parts.end()) {
        add(fmt::format("the {} is missing", part));
      }
    }
  }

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
      for (const Link& link : page) check_link(link);
      report_.links += std::ssize(page);
      filter.after_id = page.back().id;
    }
  }

 private:
  void check_link(const Link& link) {
    const auto complain = [&](std::string_view fault) {
      add(fmt::format("the link {} {}", quote(link.key()), fault));
    };
    std::vector<std::string> keys = link.other_keys();
    if (!link.key().empty()) keys.push_back(link.key());
    for (const std::string& key : keys) {
      const auto folded = sql_.one(
          "SELECT folded_alias FROM link_keys WHERE key = ?1 AND "
          "link_id = ?2",
          {key, link.id}, first_text);
      if (!folded) {
        complain("cannot be reached by its key " + quote(key));
      } else if (*folded != (key == link.generated_key ? "" : fold_case(key))) {
        complain("has a wrong entry for other letter cases of " + quote(key));
      }
    }
    for (const std::string& tag : link.tags) {
      if (sql_.integer("SELECT 1 FROM link_tags WHERE tag = ?1 AND link_id = ?2", {tag, link.id}) ==
          0) {
        complain("cannot be found by its tag " + quote(tag));
      }
    }
    if (sql_.integer("SELECT target_hash FROM links WHERE id = ?1", {link.id}) !=
        target_hash(link.target)) {
      complain("has a target that does not match its checksum");
    }
    if (link.has_password && !is_password_hash(link.password_hash)) {
      complain("has a malformed password hash");
    }
  }

  void add(std::string problem) {
    if (++of_this_kind_ <= kShownOfAKind) report_.problems.push_back(std::move(problem));
    if (of_this_kind_ == kShownOfAKind + 1) report_.problems.emplace_back("and more like these");
  }

  SqlConnection& sql_;
  CheckReport& report_;
  std::size_t of_this_kind_ = 0;
};

}  // namespace

CheckReport check_database(SqliteDatabase& database, Clock& clock) {
  const DatabaseFile file = inspect_database_file(database.path());
  if (!file.has_content) throw no_database(database.path());
  // With a log, the file is in use, and may be in the middle of growing.
  if (const auto problem = file.has_log ? std::nullopt : truncation(database.path())) {
    return {0, {*problem}};
  }
  CheckReport report;
  database.read([&](SqlConnection& sql) {
    // A file without tables reads as an empty database in memory.
    if (sql.integer("SELECT length(file) FROM pragma_database_list") == 0) {
      throw no_database(database.path());
    }
    sql.execute("PRAGMA cache_size = -65536", {});
    sql.execute("BEGIN", {});
    Checker checker(sql, report);
    checker.check_pages();
    if (report.problems.empty()) checker.check_schema(clock);
    if (report.problems.empty()) {
      checker.check_links();
      checker.check_rules();
    }
    sql.execute("ROLLBACK", {});
  });
  return report;
}

}  // namespace shorty
