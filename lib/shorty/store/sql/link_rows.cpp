#include "shorty/store/sql/link_rows.h"

#include <fmt/format.h>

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

}  // namespace

std::int64_t target_hash(std::string_view target) {
  const std::uint64_t hash = lasting_hash(target);
  return static_cast<std::int64_t>((hash ^ hash >> 32U) & 0x7FFFFFFFU);
}

std::string select_links(std::string_view conditions, std::string_view joined) {
  std::string columns;
  for (const LinkField* field : stored_fields()) columns += fmt::format(", l.{}", field->column);
  // Adding zero keeps PostgreSQL from a merge join, which reads all earlier totals for each page.
  return fmt::format(
      "SELECT l.id, (SELECT name FROM users WHERE id = l.user_id), (SELECT name FROM "
      "user_groups WHERE l.group_id != 0 AND id = l.group_id AND is_removed = 0), v.visits, "
      "v.bots{} FROM {}links "
      "l LEFT JOIN visit_totals v ON v.link_id = l.id + 0 WHERE {}",
      columns, joined, conditions);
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
    } else if (std::holds_alternative<std::monostate>(value)) {
      values_.emplace_back();
    } else {
      auto* text = std::get_if<std::string>(&value);
      values_.push_back(SqlValue::null_if_empty(
          texts_.emplace_back(text != nullptr ? std::move(*text) : field_text(value))));
    }
  }
  if (engine == SqlEngine::postgresql) {
    values_.push_back(SqlValue::null_if_empty(
        texts_.emplace_back(TrigramSearch::folded_text(searched_values(link)))));
  }
  return values_;
}

}  // namespace shorty
