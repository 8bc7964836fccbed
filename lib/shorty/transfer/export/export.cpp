#include "shorty/transfer/export/export.h"

#include "shorty/base/error.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/fields/link_changes.h"
#include "shorty/links/fields/link_json.h"
#include "shorty/service/links/current_rules.h"
#include "shorty/transfer/formats/cell_values.h"
#include "shorty/transfer/formats/csv.h"

namespace shorty {
namespace {

using Write = std::function<void(std::string_view)>;

/// Text cells are guarded, since a spreadsheet would run one that looks like a formula.
std::string csv_value(const LinkField& field, const FieldValue& value) {
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value)) {
    return csv_cell(write_list(*texts));
  }
  if (const auto* text = std::get_if<std::string>(&value)) return csv_cell(*text);
  const auto* time = field.access.type == FieldType::time ? std::get_if<UnixMs>(&value) : nullptr;
  return time != nullptr ? format_time(*time) : field_text(value);
}

/// A link's row, or without one the header.
std::string csv_row(const Link* link) {
  // Without the byte order mark, Excel reads UTF-8 as Windows-1252.
  std::string row = link != nullptr ? "" : "\xEF\xBB\xBF";
  for (const LinkField& field : link_fields()) {
    if (!field.is(LinkField::in_csv)) continue;
    if (&field != &link_fields().front()) row += ',';
    row += link != nullptr ? csv_value(field, field.access.get(*link)) : std::string(field.name);
  }
  return row + "\r\n";
}

std::string count_json(const VisitCount& count) {
  JsonWriter json;
  json.string("date", format_date(count.day * kDayMs))
      .string("referrer", count.referrer)
      .string("browser", count.browser)
      .string("system", count.system)
      .integer("count", count.count);
  if (!count.country.empty()) json.string("country", count.country);
  if (count.rule != 0) json.integer("rule", count.rule);
  return json.finish();
}

/// Writes links as JSON Lines. It keeps its buffer and its members' names from line to line.
class JsonLines {
 public:
  JsonLines(const Domains& domains, VisitTable& visits, const Write& write)
      : domains_(domains), counts_(visits, INT64_MIN, 0, INT64_MAX), write_(write) {
    for (const LinkField& field : link_fields()) {
      if (field.is(LinkField::in_jsonl))
        members_.emplace_back(&field,
                              fmt::format("{}\"{}\":", members_.empty() ? '{' : ',', field.name));
    }
  }

  /// One line, and more for daily counts that would take it past the limit of a record.
  void write(const Link& link) {
    line_.clear();
    for (const auto& [field, start] : members_)
      append_field_json(line_ += start, *field, field->access.get(link));
    add_domain_options(link);
    std::size_t counts = add_counts(R"(,"visitCounts":[)", link);
    write_(line_);
    while (counts == kCountsPerLine) {
      line_ = to_json(link);
      line_.pop_back();
      add_domain_options(link);
      counts = add_counts(R"(,"moreVisitCounts":[)", link);
      if (counts > 0) write_(line_);
    }
  }

 private:
  static constexpr std::size_t kCountsPerLine = 2000;

  /// The export has nothing but links, so each one brings its domain's options along.
  void add_domain_options(const Link& link) {
    const Domain* domain = domains_.with_id(link.domain_id);
    if (domain == nullptr || domain->id == kDefaultDomain) return;
    const auto add = [&](std::string_view start, const std::string& url) {
      if (!url.empty()) append_json_string(line_ += start, url);
    };
    add(R"(,"domainHome":)", domain->home);
    add(R"(,"domainNotFound":)", domain->not_found);
    add(R"(,"domainGone":)", domain->gone);
    if (domain->fallback) line_ += R"(,"domainFallback":true)";
  }

  /// Ends the line, and returns how many it took.
  std::size_t add_counts(std::string_view start, const Link& link) {
    line_ += start;
    std::size_t size = 0;
    for (const VisitCount* count = nullptr;
         size < kCountsPerLine && (count = counts_.next_of(link.id)) != nullptr; ++size) {
      if (size > 0) line_ += ',';
      line_ += count_json(*count);
    }
    line_ += "]}\n";
    return size;
  }

  const Domains& domains_;
  VisitCursor counts_;
  const Write& write_;
  std::vector<std::pair<const LinkField*, std::string>> members_;
  std::string line_;
};

}  // namespace

ExportFormat read_export_format(std::string_view name) {
  if (name != "jsonl" && name != "csv") {
    fail(ErrorCode::invalid, "--format must be jsonl or csv, not {}", quote(name));
  }
  return name == "csv" ? ExportFormat::csv : ExportFormat::jsonl;
}

void export_links(Store& store, CurrentRules& current_rules, ExportFormat format,
                  std::optional<std::int64_t> member_id,
                  const std::function<void(std::string_view)>& write) {
  store.read_snapshot([&](Tables& tables) {
    const CurrentRules::Rules rules = current_rules.in(tables);
    JsonLines json_lines(rules->domains(), tables.visits, write);
    LinkFilter filter{.user_id = member_id, .oldest_first = true, .limit = 1000};
    std::vector<Link> links = tables.links.list(filter);
    if (format == ExportFormat::csv) write(csv_row(nullptr));
    for (; !links.empty(); links = tables.links.list(filter)) {
      for (Link& link : links) {
        rules->domains().name(link);
        if (member_id) link.password_hash.clear();
        if (format == ExportFormat::csv) write(csv_row(&link));
        if (format == ExportFormat::jsonl) json_lines.write(link);
      }
      filter.after_id = links.back().id;
    }
  });
}

VisitCount read_visit_count(const Json& json) {
  constexpr std::size_t kMaxNameBytes = 300;
  JsonFields fields(json);
  const auto name = [&](std::string_view field) {
    std::string text = fields.string(field).value_or("");
    if (text.size() > kMaxNameBytes || has_control(text)) {
      fail(ErrorCode::invalid, "a visit count's {} is too long or has a control character", field);
    }
    return text;
  };
  const UnixMs day = parse_date_time(name("date"), Zone::utc).value_or(-1);
  const std::int64_t count = fields.integer("count").value_or(-1);
  if (day < 0 || count < 0 || count > kMaxVisitCount) {
    fail(ErrorCode::invalid, "a visit count needs a date and a count");
  }
  return {0,
          day / kDayMs,
          name("referrer"),
          name("browser"),
          name("system"),
          count,
          name("country"),
          std::min<std::int64_t>(fields.integer("rule").value_or(0), INT16_MAX)};
}

}  // namespace shorty
