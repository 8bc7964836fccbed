#pragma once

#include "shorty/ids/allocation/id_store.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlIdTable final : public IdTable {
 public:
  explicit SqlIdTable(SqlConnection& sql) : sql_(sql) {}

  std::optional<UnixMs> shared_time() override;
  IdState state() override;
  void put_state(const IdState& state) override;
  std::optional<Counter> counter(std::string_view name) override;
  void put_counter(std::string_view name, const Counter& counter) override;
  std::optional<CounterFloor> counter_floor(std::string_view name) override;
  void put_counter_floor(std::string_view name, const CounterFloor& floor) override;
  std::vector<std::int64_t> link_ids_between(std::int64_t first, std::int64_t last) override;
  std::vector<Span> spans(int slot) override;
  void put_span(int slot, const Span& span) override;
  void remove_span(int slot, UnixMs start) override;
  std::vector<Lease> leases() override;
  void put_lease(const Lease& lease) override;
  void remove_leases(std::int64_t holder) override;

 private:
  SqlConnection& sql_;
};

/// For a new database: makes its secret.
void insert_first_id_state(SqlConnection& sql, UnixMs now);

/// For a copy of a database: it then generates no key that the original has, or soon will.
void put_counters_ahead(SqlConnection& copy, const Clock& clock = system_clock());

}  // namespace shorty
