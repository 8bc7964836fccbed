#include "shorty/store/sql/link_rows.h"

#include <fmt/format.h>

#include <map>
#include <variant>

#include "shorty/base/text/text.h"
#include "shorty/links/fields/link_fields.h"
#include "shorty/store/sql/search/trigram_search.h"

namespace shorty {
namespace {

const std::vector<const LinkField*>& stored_fields() {
  static const std::vector<const LinkField*> fields = [] {
    std::vector<const LinkField*> stored;
    for (const LinkField& field : link_fields()) {
      if (!field.column.empty()) stored.push_back(&field);
    }
    return stored;
  }();
  return fields;
}

FieldValue read_value(SqlRow& row, FieldType type) {
  if (type == FieldType::text) return row.text();
  if (type == FieldType::list) return lines_of(row.text());
  if (type == FieldType::flag) return row.boolean();
  const std::optional<std::int64_t> number = row.optional_integer();
  return number ? FieldValue(*number) : FieldValue();
}

Link read_link(SqlRow& row) {
  Link link;
  link.id = row.integer();
  link.user = row.text();
  link.group = row.text();
  link.visits = row.integer();
  link.bots = row.integer();
  for (const LinkField* field : stored_fields()) {
    field->access.set(link, read_value(row, field->access.type));
  }
  return link;
}

/// Users and groups are on the coordinator, where a query on a shard cannot see them.
void name_holders(SqlConnection& sql, std::vector<Link>& links) {
  std::map<std::int64_t, std::string> users;
  std::map<std::int64_t, std::string> groups;
  std::vector<std::int64_t> user_ids;
  std::vector<std::int64_t> group_ids;
  for (const Link& link : links) {
    if (users.try_emplace(link.user_id).second) user_ids.push_back(link.user_id);
    if (groups.try_emplace(link.group_id).second) group_ids.push_back(link.group_id);
  }
  sql.query(
      "SELECT 0, id, name FROM users WHERE id = ANY (?1::bigint[]) UNION ALL "
      "SELECT 1, id, name FROM user_groups WHERE id = ANY (?2::bigint[]) AND is_removed = 0",
      {postgres_array(user_ids), postgres_array(group_ids)}, [&](SqlRow& row) {
        auto& names = row.boolean() ? groups : users;
        std::string& name = names[row.integer()];
        name = row.text();
      });
  for (Link& link : links) {
    link.user = users[link.user_id];
    link.group = groups[link.group_id];
  }
}

}  // namespace

std::int64_t target_hash(std::string_view target) {
  const std::uint64_t hash = lasting_hash(target);
  return static_cast<std::int64_t>((hash ^ hash >> 32U) & 0x7FFFFFFFU);
}

std::string postgres_array(std::span<const std::int64_t> numbers) {
  return fmt::format("{{{}}}", fmt::join(numbers, ","));
}

LinkSelect::LinkSelect(std::string_view conditions, std::string_view joined, std::string_view id) {
  static const std::string columns = [] {
    std::string text;
    for (const LinkField* field : stored_fields()) text += fmt::format(", l.{}", field->column);
    return text;
  }();
  // Adding zero keeps PostgreSQL from a merge join, which reads all earlier totals for each page.
  text_ = fmt::format(
      "SELECT l.id, (SELECT name FROM users WHERE id = l.user_id), (SELECT name FROM "
      "user_groups WHERE l.group_id != 0 AND id = l.group_id AND is_removed = 0), v.visits, "
      "v.bots{} FROM {}links l LEFT JOIN visit_totals v ON v.link_id = l.id + 0 WHERE {}",
      columns, joined, conditions);
  // Citus would not see that such a join stays inside a shard, so there subqueries do the same.
  sharded_text_ = fmt::format(
      "SELECT l.id, '', '', (SELECT visits FROM visit_totals WHERE link_id = {0}), "
      "(SELECT bots FROM visit_totals WHERE link_id = {0}){1} FROM {2}links l WHERE {3}",
      id, columns, joined, conditions);
}

std::vector<Link> LinkSelect::run(SqlConnection& sql, SqlParameters parameters) const {
  if (!sql.is_sharded()) return sql.all(text_, parameters, read_link);
  std::vector<Link> links = sql.all(sharded_text_, parameters, read_link);
  if (!links.empty()) name_holders(sql, links);
  return links;
}

std::vector<std::string> written_link_columns(SqlEngine engine) {
  std::vector<std::string> names{"id", "target_hash"};
  for (const LinkField* field : stored_fields()) names.emplace_back(field->column);
  if (engine == SqlEngine::postgresql) names.emplace_back("folded_text");
  return names;
}

SqlParameters LinkValues::of(const Link& link, SqlEngine engine) {
  texts_.clear();
  values_.clear();
  // The values view the texts, which must therefore never move.
  texts_.reserve(stored_fields().size() + 1);
  values_.reserve(stored_fields().size() + 3);
  values_.emplace_back(link.id);
  values_.emplace_back(target_hash(link.target));
  for (const LinkField* field : stored_fields()) {
    FieldValue value = field->access.get(link);
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      values_.emplace_back(*number);
    } else if (const auto* flag = std::get_if<bool>(&value)) {
      values_.emplace_back(*flag);
    } else if (auto* text = std::get_if<std::string>(&value); text != nullptr && !text->empty()) {
      values_.emplace_back(texts_.emplace_back(std::move(*text)));
    } else if (const auto* list = std::get_if<std::vector<std::string>>(&value);
               list != nullptr && !list->empty()) {
      values_.push_back(SqlValue::null_if_empty(texts_.emplace_back(field_text(value))));
    } else {
      values_.emplace_back();
    }
  }
  if (engine == SqlEngine::postgresql) {
    values_.push_back(SqlValue::null_if_empty(
        texts_.emplace_back(TrigramSearch::folded_text(searched_values(link)))));
  }
  return values_;
}

}  // namespace shorty
