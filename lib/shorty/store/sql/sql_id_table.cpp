#include "shorty/store/sql/sql_id_table.h"

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/ids/allocation/counter_floor.h"

namespace shorty {
namespace {

/// The property's value is the two numbers of a CounterFloor.
std::string floor_property(std::string_view counter) { return fmt::format("floor:{}", counter); }

}  // namespace

void insert_first_id_state(SqlConnection& sql, UnixMs now) {
  sql.execute("INSERT INTO id_state (secret, counter_origin, latest_clock) VALUES (?1, ?2, 0)",
              {to_hex(random_bytes(16)), now});
}

void put_counters_ahead(SqlConnection& copy, const Clock& clock) {
  // Outside a transaction, each counter would cost a commit.
  copy.execute("SAVEPOINT counters_ahead", {});
  SqlIdTable table(copy);
  put_floors_ahead(table,
                   copy.all("SELECT name FROM counters WHERE name = 'keys' OR name LIKE 'random:%'",
                            {}, text_in),
                   table.now(clock));
  copy.execute("RELEASE counters_ahead", {});
}

std::optional<UnixMs> SqlIdTable::shared_time() {
  if (sql_.engine() == SqlEngine::sqlite) return std::nullopt;
  return sql_.integer("SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint");
}

IdState SqlIdTable::state() {
  auto state =
      sql_.one("SELECT secret, counter_origin, latest_clock FROM id_state", {}, [](SqlRow& row) {
        return IdState{from_hex(row.text()).value_or(""), row.integer(), row.integer()};
      });
  if (!state)
    fail(ErrorCode::unavailable, "the database has lost its key secret; restore a backup");
  return std::move(*state);
}

void SqlIdTable::put_state(const IdState& state) {
  sql_.send("UPDATE id_state SET counter_origin = ?1, latest_clock = ?2",
            {state.counter_origin, state.latest_clock});
}

std::optional<Counter> SqlIdTable::counter(std::string_view name) {
  return sql_.one("SELECT taken, step, first_value FROM counters WHERE name = ?1", {name},
                  [](SqlRow& row) {
                    return Counter{row.integer(), row.integer(), row.integer()};
                  });
}

void SqlIdTable::put_counter(std::string_view name, const Counter& counter) {
  sql_.send(
      "INSERT INTO counters (name, taken, step, first_value) VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT (name) DO UPDATE SET taken = ?2",
      {name, counter.taken, counter.step, counter.offset});
}

std::optional<CounterFloor> SqlIdTable::counter_floor(std::string_view name) {
  return sql_.one(
      "SELECT value FROM properties WHERE name = ?1", {floor_property(name)}, [](SqlRow& row) {
        const std::string text = row.text();
        std::string_view lift = text;
        const std::string_view reached = take_until(lift, ' ');
        return CounterFloor{static_cast<UnixMs>(parse_unsigned(reached).value_or(0)),
                            static_cast<std::int64_t>(parse_unsigned(lift).value_or(0))};
      });
}

void SqlIdTable::put_counter_floor(std::string_view name, const CounterFloor& floor) {
  sql_.send(
      "INSERT INTO properties (name, value) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET value "
      "= ?2",
      {floor_property(name), fmt::format("{} {}", floor.reached, floor.lift_ms)});
}

std::vector<std::int64_t> SqlIdTable::link_ids_between(std::int64_t first, std::int64_t last) {
  return sql_.all("SELECT id FROM links WHERE id BETWEEN ?1 AND ?2 ORDER BY id", {first, last},
                  [](SqlRow& row) { return row.integer(); });
}

std::vector<Span> SqlIdTable::spans(int slot) {
  return sql_.all(
      "SELECT starts_at, ends_at, taken_at FROM spans WHERE slot = ?1 ORDER BY starts_at", {slot},
      [](SqlRow& row) {
        return Span{row.integer(), row.integer(), row.integer()};
      });
}

void SqlIdTable::put_span(int slot, const Span& span) {
  sql_.send(
      "INSERT INTO spans (slot, starts_at, ends_at, taken_at) VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT (slot, starts_at) DO UPDATE SET ends_at = ?3, taken_at = ?4",
      {slot, span.start, span.end, span.taken_at});
}

void SqlIdTable::remove_span(int slot, UnixMs start) {
  sql_.send("DELETE FROM spans WHERE slot = ?1 AND starts_at = ?2", {slot, start});
}

std::vector<Lease> SqlIdTable::leases() {
  return sql_.all("SELECT slot, holder, expires_at FROM leases", {}, [](SqlRow& row) {
    return Lease{static_cast<int>(row.integer()), row.integer(), row.integer()};
  });
}

void SqlIdTable::put_lease(const Lease& lease) {
  sql_.send(
      "INSERT INTO leases (slot, holder, expires_at) VALUES (?1, ?2, ?3) "
      "ON CONFLICT (slot) DO UPDATE SET holder = ?2, expires_at = ?3",
      {lease.slot, lease.holder, lease.expires_at});
}

void SqlIdTable::remove_leases(std::int64_t holder) {
  sql_.send("DELETE FROM leases WHERE holder = ?1", {holder});
}

}  // namespace shorty
