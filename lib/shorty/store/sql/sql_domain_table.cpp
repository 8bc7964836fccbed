#include "shorty/store/sql/sql_domain_table.h"

namespace shorty {
namespace {

constexpr std::string_view kNextVersion =
    "UPDATE link_log SET domains_version = domains_version + 1";

}  // namespace

std::int64_t SqlDomainTable::version() {
  return sql_.integer("SELECT domains_version FROM link_log");
}

std::vector<Domain> SqlDomainTable::all() {
  return sql_.all(
      "SELECT id, host, url, home, not_found, gone, fallback FROM domains WHERE is_removed = 0 "
      "ORDER BY host",
      {}, [](SqlRow& row) {
        return Domain{row.integer(), row.text(), row.text(),   row.text(),
                      row.text(),    row.text(), row.boolean()};
      });
}

void SqlDomainTable::put(const Domain& domain) {
  // The default domain's row has no host, and its URL follows the base URL.
  sql_.send(
      "INSERT INTO domains (id, host, url, home, not_found, gone, fallback, is_removed) VALUES "
      "((SELECT max(id) + 1 FROM domains), ?1, ?2, ?3, ?4, ?5, ?6, 0) ON CONFLICT (host) DO UPDATE "
      "SET url = ?2, home = ?3, not_found = ?4, gone = ?5, fallback = ?6, is_removed = 0",
      {domain.host, domain.host.empty() ? domain.host : domain.url, domain.home, domain.not_found,
       domain.gone, domain.fallback});
  sql_.send(kNextVersion, {});
}

void SqlDomainTable::remove(std::int64_t id) {
  sql_.send("UPDATE domains SET is_removed = 1 WHERE id = ?1", {id});
  sql_.send(kNextVersion, {});
}

}  // namespace shorty
