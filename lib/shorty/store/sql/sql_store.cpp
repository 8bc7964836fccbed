#include "shorty/store/sql/sql_store.h"

#include "shorty/store/sql/reports/sql_miss_table.h"
#include "shorty/store/sql/reports/sql_page_table.h"
#include "shorty/store/sql/reports/sql_report_table.h"
#include "shorty/store/sql/sql_account_table.h"
#include "shorty/store/sql/sql_domain_table.h"
#include "shorty/store/sql/sql_event_table.h"
#include "shorty/store/sql/sql_group_table.h"
#include "shorty/store/sql/sql_id_table.h"
#include "shorty/store/sql/sql_identity_table.h"
#include "shorty/store/sql/sql_key_table.h"
#include "shorty/store/sql/sql_link_table.h"
#include "shorty/store/sql/sql_service_table.h"
#include "shorty/store/sql/sql_visit_table.h"

namespace shorty {
namespace {

SqlDatabase::Work on_tables(SqlAccess access, const Store::Work& work) {
  return [access, &work](SqlConnection& sql) {
    SqlLinkTable links(sql, access);
    SqlKeyTable keys(sql);
    SqlEventTable events(sql);
    SqlDomainTable domains(sql);
    SqlVisitTable visits(sql);
    SqlReportTable reports(sql);
    SqlMissTable misses(sql);
    SqlPageTable pages(sql);
    SqlAccountTable accounts(sql);
    SqlGroupTable groups(sql);
    SqlIdentityTable identities(sql);
    SqlIdTable ids(sql);
    SqlServiceTable service(sql);
    Tables tables{links, keys,     events, domains,    visits, reports, misses,
                  pages, accounts, groups, identities, ids,    service};
    work(tables);
    links.finish();
  };
}

}  // namespace

SqlStore::SqlStore(SqlDatabase& database)
    : database_(database), creates_([&database](const WorkGroups<Work>::Group& group, bool& began) {
        database.write(WriteScope::new_links, on_tables(SqlAccess::write, [&](Tables& tables) {
                         began = true;
                         for (const auto* create : group) create->work(tables);
                       }));
      }) {}

void SqlStore::read(const Work& work) { database_.read(on_tables(SqlAccess::read, work)); }

void SqlStore::read_briefly(const Work& work) {
  database_.read_briefly(on_tables(SqlAccess::read, work));
}

void SqlDatabase::read_snapshot(const Work& work) {
  read([&](SqlConnection& sql) {
    sql.execute("BEGIN", {});
    try {
      work(sql);
    } catch (...) {
      sql.execute("ROLLBACK", {});
      throw;
    }
    sql.execute("ROLLBACK", {});
  });
}

void SqlStore::read_snapshot(const Work& work) {
  database_.read_snapshot(on_tables(SqlAccess::read, work));
}

void SqlStore::require_ready() {
  read_briefly([](Tables& tables) { tables.ids.state(); });
  database_.require_moving_commits();
}

void SqlStore::write_in(WriteScope scope, const Work& work) {
  if (scope == WriteScope::new_links && database_.fails_as_a_whole()) return creates_.join(work);
  database_.write(scope, on_tables(SqlAccess::write, work));
}

}  // namespace shorty
