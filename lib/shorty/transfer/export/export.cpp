#include "shorty/transfer/export/export.h"

#include "shorty/base/json/json_fields.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/service/links/link_json.h"
#include "shorty/service/service.h"
#include "shorty/transfer/formats/cell_values.h"
#include "shorty/transfer/formats/csv.h"

namespace shorty {
namespace {

// Without the byte order mark, Excel reads UTF-8 as Windows-1252.
constexpr std::string_view kCsvHeader =
    "\xEF\xBB\xBF"
    "key,shortURL,longURL,id,userId,alias,otherKeys,title,tags,creationTime,expirationTime,"
    "startTime,maxVisits,redirectStatus,forwardQuery,forwardPath,hasPassword,disabled,visits,"
    "generatedKey\r\n";

std::string csv_row(const LinkView& link, const std::string& generated_key) {
  const auto time = [](std::optional<UnixMs> value) { return value ? format_time(*value) : ""; };
  const auto flag = [](bool value) { return value ? "true" : "false"; };
  return join({csv_cell(link.key),
               csv_cell(link.short_url),
               csv_cell(link.target),
               csv_cell(std::to_string(link.id)),
               csv_cell(link.user),
               csv_cell(link.alias),
               csv_cell(write_list(link.other_keys)),
               csv_cell(link.title),
               csv_cell(write_list(link.tags)),
               time(link.created_at),
               time(link.expires_at),
               time(link.starts_at),
               link.max_visits ? std::to_string(*link.max_visits) : "",
               std::to_string(link.redirect_status),
               flag(link.forward_query),
               flag(link.forward_path),
               flag(link.has_password),
               flag(link.disabled),
               std::to_string(link.visits),
               csv_cell(generated_key)},
              ",") +
         "\r\n";
}

std::string count_json(const VisitCount& count) {
  return JsonWriter()
      .string("date", format_date(count.day * kDayMs))
      .string("referrer", count.referrer)
      .string("browser", count.browser)
      .string("system", count.system)
      .integer("count", count.count)
      .finish();
}

/// One line, and more for daily counts that would take it past the limit of a record.
std::string json_lines(Tables& tables, const Link& link, const LinkView& view) {
  constexpr std::size_t kCountsPerLine = 2000;
  const std::vector<VisitCount> all_counts = tables.visits.counts(link.id, 0);
  std::span<const VisitCount> counts = all_counts;
  const auto take_counts = [&] {
    const auto some = counts.first(std::min(counts.size(), kCountsPerLine));
    counts = counts.subspan(some.size());
    return some;
  };
  JsonWriter json;
  std::string lines = write_link(json, view)
                          .string_or_null("generatedKey", link.generated_key)
                          .string_or_null("passwordHash", link.password_hash)
                          .integer("bots", tables.visits.totals(link.id).bots)
                          .array("visitCounts", take_counts(), count_json)
                          .finish();
  while (!counts.empty()) {
    JsonWriter more;
    lines +=
        '\n' + write_link(more, view).array("moreVisitCounts", take_counts(), count_json).finish();
  }
  return lines + '\n';
}

}  // namespace

void export_links(Service& service, ExportFormat format,
                  const std::function<void(std::string_view)>& write) {
  const LinkRules& rules = service.rules();
  service.store().read([&](Tables& tables) {
    LinkFilter filter{.oldest_first = true, .limit = 1000};
    std::vector<Link> links = tables.links.list(filter);
    if (format == ExportFormat::csv) write(kCsvHeader);
    for (; !links.empty(); links = tables.links.list(filter)) {
      for (const Link& link : links) {
        const LinkView view = rules.view(link);
        write(format == ExportFormat::csv ? csv_row(view, link.generated_key)
                                          : json_lines(tables, link, view));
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
  return {0, day / kDayMs, name("referrer"), name("browser"), name("system"), count};
}

}  // namespace shorty
