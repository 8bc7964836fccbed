#include "shorty/transfer/import/row_reader.h"

#include <algorithm>

#include "shorty/accounts/accounts.h"
#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/links/urls/paste_mistakes.h"
#include "shorty/links/urls/query.h"
#include "shorty/transfer/export/export.h"
#include "shorty/transfer/formats/cell_values.h"
#include "shorty/transfer/import/record_rules.h"
#include "shorty/transfer/import/row_rights.h"
#include "shorty/transfer/workbooks/workbook.h"

namespace shorty {
namespace {

constexpr std::string_view kOpenWords = "active enabled live public published ok archived";

[[noreturn]] void fail_on(const Record& record, Field field, std::string_view expected) {
  fail(ErrorCode::invalid, "{} in the column {} is not {}", quote(trim(record[field])),
       quote(record.columns->name_of(field)), expected);
}

std::int64_t count_in(const Record& record, Field field, std::int64_t largest = kMaxVisitCount) {
  if (means_nothing(record[field])) return 0;
  const auto count = read_count(record[field]);
  if (!count || *count > largest) fail_on(record, field, "a whole number in range");
  return *count;
}

bool flag_in(const Record& record, Field field, bool if_missing) {
  if (means_nothing(record[field])) return if_missing;
  const auto flag = read_flag(record[field]);
  if (!flag) fail_on(record, field, "true or false");
  return *flag;
}

/// Whether any column of that meaning holds something other than `harmless`.
bool any_is_not(const Record& record, Field field, bool harmless) {
  const auto cells = split(record[field], '\n');
  return std::any_of(cells.begin(), cells.end(), [&](std::string_view cell) {
    return !means_nothing(cell) && read_flag(cell) != harmless &&
           (field == Field::password || !is_one_of(to_lower(cell), kOpenWords));
  });
}

FieldValue value_in(const std::string& cell, const LinkField& field) {
  const FieldType type = field.access.type;
  if (type == FieldType::text) return cell;
  if (type == FieldType::list) return read_list(cell, "|");
  if (const auto flag = read_flag(cell); flag && type == FieldType::flag) return *flag;
  const auto number = type == FieldType::time ? parse_date_time(cell, Zone::utc) : read_count(cell);
  if (number && type != FieldType::flag) return *number;
  fail(ErrorCode::invalid, "{} is not a value for the column {}", quote(cell), quote(field.name));
}

/// The fields of shorty's own export that no other shortener has a column for.
void read_own_fields(const Record& record, const LinkRules& rules, UnixMs now, Link& link) {
  for (const auto& [name, cell] : record.own_cells) {
    const LinkField* field = find_link_field(name);
    if (field == nullptr) continue;
    field->access.set(link, rules.accept(*field, value_in(cell, *field), now));
  }
  if (!link.group.empty()) link.group = accept_group_name(link.group);
}

}  // namespace

RowReader::RowReader(const ByteSource& source, const ReadOptions& options, const LinkRules& rules,
                     UnixMs now)
    : options_(options),
      rules_(rules),
      now_(now),
      default_user_(accept_user_name(options.user)),
      added_tags_(accept_tags(options.tags)),
      sheet_(open_sheet(source, options.sheet, notes_)),
      file_(sheet_ ? LookAhead{*sheet_, "UTF-8"} : LookAhead{source, options.encoding}),
      records_(open_records(file_.source, notes_, file_.encoding)),
      keys_(file_, options.domain, rules, notes_),
      times_(file_, options, notes_),
      golinks_(file_) {}

std::optional<ImportRow> RowReader::next() {
  while (const Record* record = records_->next()) {
    times_.settle_order_for(*record);
    ImportRow row{.line = record->line, .item = record->item, .continues = record->continues};
    try {
      if (!record->problem.empty()) throw Error(ErrorCode::invalid, record->problem);
      if (!fill(*record, row)) {
        skipped_ += row.continues ? 0 : 1;
        continue;
      }
    } catch (const Error& error) {
      row.error = error;
    }
    row.bytes = sizeof row + record->visit_counts.size() * sizeof(VisitCount) * 4 +
                row.link.target.size() + row.link.tags.size() * sizeof(std::string);
    for (const std::string& cell : record->cells) row.bytes += cell.size();
    ++rows_;
    return row;
  }
  finish();
  return std::nullopt;
}

void RowReader::finish() {
  if (skipped_ > 0 && rows_ == 0) {
    fail(ErrorCode::invalid, "no link is on the domain {}; the file has {}", quote(options_.domain),
         quote(join(keys_.domains(), ", ")));
  }
  if (skipped_ > 0)
    notes_.add("(skipped)", fmt::format("rows of other domains left out: {}", skipped_));
  if (rows_ == 0) notes_.add("(empty)", "the file holds no links");
}

bool RowReader::fill(const Record& record, ImportRow& row) {
  const Columns& columns = *record.columns;
  Link& link = row.link;
  if (!keys_.read(record, link)) return false;
  row.new_domain = keys_.new_domain();
  row.given = columns.given;
  row.has_key = !link.key().empty();
  if (flag_in(record, Field::is_pattern, false)) {
    fail(ErrorCode::invalid, "{} is a regular expression, and a key is one path",
         quote(link.key()));
  }
  read_target(record, row);
  const std::string title = clipped_title(record[Field::title]);
  if (title.size() < record[Field::title].size()) row.warn("has its title cut to fit the limit");
  link.title = accept_title(title);
  auto tags = read_list(record[Field::tags], columns.from_shorty ? "|" : "|,;");
  std::erase_if(tags, [](const std::string& tag) { return trim(tag).empty(); });
  tags.insert(tags.end(), added_tags_.begin(), added_tags_.end());
  link.tags = accept_tags(tags);
  if (!record[Field::owner].empty()) row.given.add("userId");
  link.user = record[Field::owner].empty() ? default_user_ : accept_user_name(record[Field::owner]);
  link.id = count_in(record, Field::id, INT64_MAX - 1);

  const auto created = times_.read(record, Field::created);
  row.has_creation_time = created.has_value();
  link.created_at = created.value_or(now_);
  link.starts_at = times_.read(record, Field::starts);
  link.expires_at = times_.read(record, Field::expires);
  if (!link.expires_at) link.expires_at = times_.read(record, Field::expires_utc);

  link.visits = count_in(record, Field::visits);
  link.bots = count_in(record, Field::bots);
  for (const Json& count : record.visit_counts) row.visit_counts.push_back(read_visit_count(count));
  if (const auto limit = count_in(record, Field::max_visits, INT64_MAX)) link.max_visits = limit;
  if (const std::int64_t status = count_in(record, Field::redirect_status)) {
    link.redirect_status = accept_redirect_status(status);
  }
  // The CSV of Shlink's web client does not say, and in Shlink a link forwards unless told not to.
  link.forward_query =
      flag_in(record, Field::forward_query, columns.from_golink || columns.from_shlink);
  link.replace_query = link.forward_query && columns.from_shlink;
  link.forward_path =
      flag_in(record, Field::forward_path, columns.from_golink && link.path_template.empty());
  read_rules(record, row);
  read_access(record, row);
  link.shared = options_.shared && !columns.from_shorty && !link.disabled;
  read_own_fields(record, rules_, now_, link);
  if (options_.is_members) keep_to_members_fields(row, default_user_, notes_);
  return true;
}

void RowReader::read_target(const Record& record, ImportRow& row) {
  Link& link = row.link;
  const std::string& target = record[Field::target];
  if (target.empty()) {
    fail(ErrorCode::invalid, "{} has no target URL",
         link.key().empty() ? "the row" : "the link " + quote(link.key()));
  }
  if (!record.columns->from_golink) {
    link.target = with_utm_cells(rules_.accept_target(target), record);
    if (record.columns->from_shorty) return;
    if (const auto mistake = paste_mistake(link.target)) row.warn("may be wrong: " + *mistake);
    return;
  }
  const GolinkTarget golink = golinks_.read(link.key(), target);
  link.path_template =
      field_text(rules_.accept(link_field("template"), golink.path_template, now_));
  link.target = rules_.accept_target(golink.target);
  if (golink.differs_in_slashes) row.warn("keeps the slashes in a path, which golink encoded");
}

std::string RowReader::with_utm_cells(std::string target, const Record& record) {
  for (const std::string& cell : record.utm_cells) {
    const std::string_view name = std::string_view(cell).substr(0, cell.find('='));
    if (options_.utm_columns) {
      target = rules_.accept_url(with_utm(target, cell));
    } else if (notes_.wants(name)) {
      notes_.add(name, fmt::format("the column {} is not carried over; --utm-columns puts it into "
                                   "the targets",
                                   quote(name)));
    }
  }
  return target;
}

void RowReader::read_rules(const Record& record, ImportRow& row) {
  if (record.redirect_rules) {
    const LinkField& field = link_field("rules");
    row.given.add(field.name);
    const auto lose = [&](const std::string& cause) { row.warn(cause); };
    field.access.set(row.link,
                     rules_.accept(field, rules_from_shlink(*record.redirect_rules, lose), now_));
  } else if (flag_in(record, Field::redirect_rules, false)) {
    row.warn(
        "loses its redirect rules, which the file lacks, so every visitor goes to its main target");
  }
}

void RowReader::read_access(const Record& record, ImportRow& row) {
  Link& link = row.link;
  const auto disable = [&](std::string_view cause) {
    link.disabled = true;
    row.lacks_password = false;
    row.warn(fmt::format("comes in disabled, since {}", cause));
  };
  link.disabled =
      any_is_not(record, Field::disabled, false) || any_is_not(record, Field::enabled, true);
  if (any_is_not(record, Field::banned, false)) disable("it is banned, deleted or private");

  const std::string& hash = record[Field::password_hash];
  link.has_password = !hash.empty() && !options_.is_members && is_password_hash(hash);
  if (link.has_password) {
    link.password_hash = hash;
  } else if (!means_nothing(hash) || any_is_not(record, Field::password, false)) {
    const bool was_open = !link.disabled;
    disable(
        "its password cannot be carried over; set one with 'shorty edit KEY --password-stdin "
        "--enable'");
    row.lacks_password = was_open;
  }

  const std::string status = plain_name(record[Field::status]);
  if (status.empty()) return;
  if (is_one_of(status, kOpenWords) || read_flag(status) == true) {
    row.given.add("disabled");
  } else if (is_one_of(status, "301 302 307 308")) {
    row.given.add("redirectStatus");
    link.redirect_status = accept_redirect_status(count_in(record, Field::status));
  } else if (read_flag(status) == false ||
             is_one_of(status,
                       "inactive disabled deactivated deleted removed trash trashed banned blocked "
                       "suspended paused expired private hidden draft unpublished protected locked "
                       "internal restricted secret confidential")) {
    disable("its status is " + quote(record[Field::status]));
    row.given.add("disabled");
  } else {
    notes_.add("(status)", fmt::format("a status such as {} on line {} is not carried over, and "
                                       "its link is live",
                                       quote(record[Field::status]), record.line));
  }
}

}  // namespace shorty
