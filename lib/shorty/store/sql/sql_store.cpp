#include "shorty/store/sql/sql_store.h"

#include "shorty/store/sql/sql_account_table.h"
#include "shorty/store/sql/sql_id_table.h"
#include "shorty/store/sql/sql_link_table.h"
#include "shorty/store/sql/sql_service_table.h"
#include "shorty/store/sql/sql_visit_table.h"

namespace shorty {
namespace {

SqlDatabase::Work on_tables(const Store::Work& work) {
  return [&work](SqlConnection& sql) {
    SqlLinkTable links(sql);
    SqlVisitTable visits(sql);
    SqlAccountTable accounts(sql);
    SqlIdTable ids(sql);
    SqlServiceTable service(sql);
    Tables tables{links, visits, accounts, ids, service};
    work(tables);
  };
}

}  // namespace

void SqlStore::read(const Work& work) { database_.read(on_tables(work)); }

void SqlStore::read_briefly(const Work& work) { database_.read_briefly(on_tables(work)); }

void SqlStore::require_ready() {
  read_briefly([](Tables& tables) { tables.ids.state(); });
  database_.require_moving_commits();
}

void SqlStore::write_in(WriteScope scope, const Work& work) {
  database_.write(scope, on_tables(work));
}

}  // namespace shorty
