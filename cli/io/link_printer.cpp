#include "cli/io/link_printer.h"

#include <algorithm>
#include <utility>

#include "cli/io/csv_output.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/fields/link_changes.h"
#include "shorty/links/fields/link_json.h"
#include "shorty/transfer/formats/cell_values.h"
#include "shorty/transfer/formats/csv.h"

namespace shorty::cli {
namespace {

using ChosenFields = std::vector<const LinkField*>;

/// What other commands take for this very link. A bare key would be the default domain's.
std::string name_of(const Link& link) {
  if (link.domain.empty()) return link.key();
  if (link.short_url.empty()) return link.domain + '/' + link.key();
  return link.short_url.substr(link.short_url.find("://") + 3);
}

Table::Row row_for_program(const Link& link) {
  return {name_of(link),
          link.short_url,
          link.target,
          link.user,
          format_time(link.created_at),
          link.expires_at ? format_time(*link.expires_at) : "",
          std::to_string(link.visits),
          link.title};
}

std::string status_of(const Link& link) {
  switch (state_of(link, system_clock().now())) {
    case LinkState::disabled: return "disabled";
    case LinkState::expired: return "expired";
    case LinkState::used_up: return "used up";
    case LinkState::not_started: return "from " + format_date(link.starts_at.value_or(0));
    case LinkState::deleted: return "deleted " + format_date(link.deleted_at.value_or(0));
    case LinkState::live: break;
  }
  return link.expires_at ? "to " + format_date(*link.expires_at) : "live";
}

Table::Row row_for_person(const Link& link) {
  return {name_of(link),   link.target,
          link.user,       format_date(link.created_at),
          status_of(link), std::to_string(link.visits),
          link.title};
}

ChosenFields chosen_fields(const Arguments& arguments) {
  ChosenFields all;
  ChosenFields chosen;
  std::vector<std::string> names;
  for (const LinkField& field : link_fields()) {
    if (!field.is(LinkField::in_json)) continue;
    all.push_back(&field);
    names.emplace_back(field.name);
    if (field.is(LinkField::in_csv) && arguments.has("format") && !arguments.has("fields"))
      chosen.push_back(&field);
  }
  const std::string typed = join(arguments.list("fields"), ",");
  for (const std::string_view name : split(typed, ',')) {
    const auto field = std::find_if(all.begin(), all.end(), [&](const LinkField* other) {
      return equal_ignoring_case(other->name, trim(name));
    });
    if (field == all.end())
      fail(ErrorCode::invalid, "a link has no field {}; the fields are {}", quote(name),
           join(names, ", "));
    chosen.push_back(*field);
  }
  return chosen;
}

std::vector<Table::Column> columns_of(const ChosenFields& fields) {
  if (fields.empty()) {
    return {{"KEY"},    {"TARGET", true}, {"USER", true}, {"CREATED"},
            {"STATUS"}, {"VISITS"},       {"TITLE", true}};
  }
  std::vector<Table::Column> columns;
  for (const LinkField* field : fields) {
    columns.push_back(
        {std::string(field->name), field->name == "longURL" || field->name == "title"});
  }
  return columns;
}

std::string cell_of(const LinkField& field, const Link& link, bool is_csv) {
  const FieldValue value = field.access.get(link);
  const auto* time = field.access.type == FieldType::time ? std::get_if<UnixMs>(&value) : nullptr;
  if (time != nullptr) return format_time(*time);
  const auto* items = std::get_if<std::vector<std::string>>(&value);
  if (is_csv && items != nullptr) return csv_cell(write_list(*items));
  std::string text = items != nullptr ? join(*items, ",") : field_text(value);
  if (is_csv) return field.access.type == FieldType::text ? csv_cell(text) : text;
  if (field.name == "key") return name_of(link);
  // A dash, so that a shell's `read` keeps its columns.
  return trim(text).empty() ? "-" : text;
}

std::string json_of(const ChosenFields& fields, const Link& link) {
  if (fields.empty()) return to_json(link);
  JsonWriter json;
  for (const LinkField* field : fields) {
    std::string value;
    append_field_json(value, *field, field->access.get(link));
    json.raw(field->name, value);
  }
  return json.finish();
}

}  // namespace

LinkPrinter::LinkPrinter(Context& context)
    : output_(context.output()),
      form_(wants_csv(context.arguments()) ? Form::csv
            : context.json()               ? Form::json
                                           : Form::table),
      fields_(chosen_fields(context.arguments())),
      table_(output_, columns_of(fields_)) {}

Table::Row LinkPrinter::row_of(const Link& link) const {
  if (form_ == Form::json) return {json_of(fields_, link)};
  if (fields_.empty()) return output_.is_terminal() ? row_for_person(link) : row_for_program(link);
  Table::Row row;
  for (const LinkField* field : fields_) row.push_back(cell_of(*field, link, form_ == Form::csv));
  return row;
}

void LinkPrinter::print(std::vector<Table::Row> rows) {
  if (form_ == Form::table) return table_.print(std::move(rows));
  if (form_ == Form::csv && !std::exchange(has_started_, true)) {
    std::vector<std::string> names;
    for (const LinkField* field : fields_) names.emplace_back(field->name);
    print_csv_header(output_, names);
  }
  for (const Table::Row& row : rows) {
    form_ == Form::csv ? print_csv_row(output_, row) : output_.line(row.front());
  }
}

}  // namespace shorty::cli
