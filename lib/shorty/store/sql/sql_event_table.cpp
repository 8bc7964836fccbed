#include "shorty/store/sql/sql_event_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/links/fields/link_fields.h"

namespace shorty {
namespace {

std::string select_events(std::string_view conditions) {
  return "SELECT position, link_id, revision, made_at, actor_id, action, changes, keys, domain_id, "
         "owner_id FROM events WHERE " +
         std::string(conditions);
}

Event read_event(SqlRow& row) {
  return {row.integer(),
          row.integer(),
          row.integer(),
          row.integer(),
          row.integer(),
          static_cast<Action>(
              std::clamp<std::int64_t>(row.integer(), 0, static_cast<int>(Action::undo))),
          row.text(),
          lines_of(row.text()),
          row.optional_integer(),
          row.optional_integer()};
}

}  // namespace

void SqlEventTable::append(const Event& event) {
  const int action = static_cast<int>(event.action);
  if (event.keys.empty()) {
    return sql_.add_row(
        "INSERT INTO events (link_id, revision, made_at, actor_id, action) VALUES (?1, ?2, ?3, ?4, "
        "?5)",
        {event.link_id, event.revision, event.time, event.actor_id, action});
  }
  static const std::string query = fmt::format(
      "INSERT INTO events (link_id, revision, made_at, actor_id, action, changes, keys, notice) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, {} + 1)",
      kLastNoticeSql);
  sql_.send(query, {event.link_id, event.revision, event.time, event.actor_id, action,
                    SqlValue::null_if_empty(event.changes), join(event.keys, "\n")});
}

std::vector<Event> SqlEventTable::of_link(std::int64_t link_id, std::int64_t first_revision,
                                          std::int64_t last_revision) {
  // An erased link's events stay, and an import may give its ID to a link again.
  static const std::string query = select_events(
      "link_id = ?1 AND revision BETWEEN ?2 AND ?3 AND owner_id IS NULL ORDER BY revision DESC");
  return sql_.all(query, {link_id, first_revision, last_revision}, read_event);
}

std::int64_t SqlEventTable::settled_position() {
  // In this order: a writer that has not announced itself yet will draw higher positions.
  const Bounds known = bounds();
  const std::int64_t settled = std::min(known.last, sql_.lowest_open_position());
  // The position of a real event, since one that was only drawn may be drawn again after a
  // failover.
  return std::max(sql_.integer("SELECT max(position) FROM events WHERE position <= ?1", {settled}),
                  known.pruned_through);
}

std::vector<Event> SqlEventTable::after(std::int64_t position, std::int64_t limit) {
  static const std::string query =
      select_events("position > ?1 AND position <= ?2 ORDER BY position LIMIT ?3");
  return sql_.all(query, {position, settled_position(), limit}, read_event);
}

EventTable::Bounds SqlEventTable::bounds() {
  const auto read = [](SqlRow& row) { return Bounds{row.integer(), row.integer()}; };
  return sql_
      .one("SELECT pruned_through, (SELECT max(position) FROM events) FROM link_log", {}, read)
      .value_or(Bounds());
}

Notices SqlEventTable::notices_after(std::optional<std::int64_t> number) {
  static const std::string last = fmt::format("SELECT {}", kLastNoticeSql);
  Notices notices{.last = sql_.integer(last)};
  if (!number || *number == notices.last) return notices;
  if (notices.last - *number <= kMaxNotices) {
    notices.keys =
        sql_.all("SELECT keys FROM events WHERE notice > ?1 AND notice <= ?2 ORDER BY notice",
                 {*number, notices.last}, [](SqlRow& row) { return lines_of(row.text()); });
  }
  notices.incomplete = std::ssize(notices.keys) != notices.last - *number;
  if (notices.incomplete) notices.keys.clear();
  return notices;
}

void SqlEventTable::erase_before(std::int64_t link_id, std::int64_t revision) {
  sql_.send("DELETE FROM events WHERE link_id = ?1 AND revision < ?2 AND owner_id IS NULL",
            {link_id, revision});
}

void SqlEventTable::detach(const Link& link) {
  sql_.send(
      "UPDATE events SET changes = NULL, keys = coalesce(keys, ?2), domain_id = ?3, owner_id = ?4 "
      "WHERE link_id = ?1 AND owner_id IS NULL",
      {link.id, link.key(), link.domain_id, link.user_id});
}

void SqlEventTable::prune_through(std::int64_t position) {
  static const std::string query = fmt::format(
      "UPDATE link_log SET pruned_through = ?1, pruned_notices = {} WHERE pruned_through < ?1",
      kLastNoticeSql);
  sql_.send(query, {position});
  sql_.send("DELETE FROM events WHERE position <= ?1", {position});
}

}  // namespace shorty
