#include "shorty/store/sql/sql_group_table.h"

namespace shorty {
namespace {

std::string select_groups(std::string_view rest) {
  return "SELECT name, created_at, id FROM user_groups WHERE is_removed = 0 " + std::string(rest);
}

Group read_group(SqlRow& row) { return {row.text(), row.integer(), row.integer()}; }

}  // namespace

std::optional<Group> SqlGroupTable::group(std::string_view name) {
  return sql_.one(select_groups("AND name = ?1"), {name}, read_group);
}

std::vector<Group> SqlGroupTable::groups() {
  return sql_.all(select_groups("ORDER BY name"), {}, read_group);
}

std::vector<Group> SqlGroupTable::groups_of(std::int64_t user_id) {
  return sql_.all(select_groups("AND id IN (SELECT group_id FROM group_members WHERE user_id = ?1) "
                                "ORDER BY name"),
                  {user_id}, read_group);
}

std::vector<std::string> SqlGroupTable::users_in(std::int64_t group_id) {
  return sql_.all(
      "SELECT name FROM users JOIN group_members ON user_id = id WHERE group_id = ?1 ORDER BY name",
      {group_id}, text_in);
}

std::string SqlGroupTable::name_of(std::int64_t id) {
  return sql_.one("SELECT name FROM user_groups WHERE id = ?1", {id}, text_in).value_or("");
}

Group SqlGroupTable::add(std::string_view name, UnixMs now) {
  sql_.send(
      "INSERT INTO user_groups (name, created_at, is_removed) VALUES (?1, ?2, 0) "
      "ON CONFLICT DO NOTHING",
      {name, now});
  return group(name).value_or(Group());
}

void SqlGroupTable::remove(std::int64_t id) {
  sql_.send("DELETE FROM group_members WHERE group_id = ?1", {id});
  sql_.send("UPDATE user_groups SET is_removed = 1 WHERE id = ?1", {id});
}

void SqlGroupTable::join(std::int64_t group_id, std::int64_t user_id, JoinedBy by) {
  sql_.send(
      "INSERT INTO group_members (group_id, user_id, by_provider) VALUES (?1, ?2, ?3) ON CONFLICT "
      "(user_id, group_id) DO UPDATE SET by_provider = 0 WHERE excluded.by_provider = 0",
      {group_id, user_id, by == JoinedBy::provider});
}

void SqlGroupTable::leave(std::int64_t group_id, std::int64_t user_id) {
  sql_.send("DELETE FROM group_members WHERE group_id = ?1 AND user_id = ?2", {group_id, user_id});
}

void SqlGroupTable::leave_providers_groups(std::int64_t user_id) {
  sql_.send("DELETE FROM group_members WHERE user_id = ?1 AND by_provider = 1", {user_id});
}

}  // namespace shorty
