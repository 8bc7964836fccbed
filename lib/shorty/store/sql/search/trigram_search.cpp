#include "shorty/store/sql/search/trigram_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/store/sql/link_query.h"
#include "shorty/store/sql/link_rows.h"

namespace shorty {
namespace {

// No statement reads many more links than these, so none comes near its time limit.
constexpr std::int64_t kFirstScan = 1000;
constexpr std::int64_t kLaterScans = 20'000;
constexpr std::int64_t kMostFromIndex = 20'000;

/// PostgreSQL may spend a search's length on each byte that it looks through.
constexpr std::size_t kSearchBytes = 64;

/// The expression of the index. A query uses the index only if it has the same one.
const std::string& indexed_text() {
  static const std::string expression = [] {
    std::string text = "coalesce(folded_text, '')";
    for (const std::string_view column : split(kSearchedColumns, ',')) {
      text += fmt::format(" || coalesce(' ' || {}, '')", trim(column));
    }
    return fmt::format("lower({})", text);
  }();
  return expression;
}

/// pg_trgm passes over all that the database's locale takes for no letter, so other characters get
/// ASCII stand-ins: one for a letter of an alphabet, and a whole trigram for a word's sign.
std::string in_ascii(std::string_view text) {
  constexpr std::string_view kStandIns = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::string ascii;
  while (!text.empty()) {
    std::size_t c = take_code_point(text);
    if (c < 0x80) {
      ascii += static_cast<char>(c);
      continue;
    }
    for (int left = c < 0x800 ? 1 : 3; left > 0; --left, c /= kStandIns.size()) {
      ascii += kStandIns[c % kStandIns.size()];
    }
  }
  return ascii;
}

bool has_trigram(std::string_view text) {
  return std::search_n(text.begin(), text.end(), 3, true, [](char c, bool /*any*/) {
           return is_letter(c) || is_digit(c);
         }) != text.end();
}

std::string like_pattern(std::string_view part) {
  std::string pattern = "%";
  for (const char c : part) {
    if (contains("%_\\", c)) pattern += '\\';
    pattern += c;
  }
  return pattern + '%';
}

}  // namespace

std::string TrigramSearch::folded_text(const SearchedValues& values) {
  std::string folded;
  SearchedText text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string& value = values.at(i);
    text.clear();
    add_searched_column(text, i, value);
    // The column itself serves for ASCII, which is the start of the text.
    folded +=
        in_ascii(text.lines().substr(is_ascii(value) && !value.empty() ? value.size() + 1 : 0));
  }
  return folded;
}

void TrigramSearch::add_functions(SqlConnection& sql) {
  sql.execute(fmt::format(R"sql(
CREATE FUNCTION search_index() RETURNS text LANGUAGE plpgsql AS $body$ BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public;
  RETURN format($make$links_by_text ON shorty.links USING gin (({}) %s.gin_trgm_ops)$make$,
                (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'));
EXCEPTION WHEN feature_not_supported OR undefined_file OR insufficient_privilege OR invalid_schema_name THEN
  RETURN NULL;
END $body$)sql",
                          indexed_text()),
              {});
  sql.execute(R"sql(
CREATE FUNCTION index_searches() RETURNS boolean LANGUAGE plpgsql
SET search_path = shorty SET maintenance_work_mem = '256MB' AS $body$
DECLARE definition text := search_index();
BEGIN
  IF definition IS NULL THEN RETURN false; END IF;
  IF EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass('links_by_text') AND NOT indisvalid) THEN
    DROP INDEX links_by_text;
  END IF;
  EXECUTE 'CREATE INDEX IF NOT EXISTS ' || definition;
  RETURN true;
END $body$)sql",
              {});
}

std::vector<Link> TrigramSearch::find(const LinkFilter& filter) {
  LinkFilter rest = filter;
  // The end of a URL tells more than its start.
  rest.search = in_ascii(filter.search);
  rest.search.erase(0, rest.search.size() - std::min(rest.search.size(), kSearchBytes));
  std::vector<Link> found;
  // The index gives all matches at once, in no order, so it is the slower way to a common word.
  if (!scan(rest, kFirstScan, found)) return found;
  if (const auto ids = indexed_ids(rest)) {
    fetch(*ids, rest, found);
    return found;
  }
  for (bool has_more = true; has_more;) has_more = scan(rest, kLaterScans, found);
  return found;
}

/// Looks through the next so many links. True if the search must go on.
bool TrigramSearch::scan(LinkFilter& rest, std::int64_t links, std::vector<Link>& found) {
  if (sql_.is_sharded()) return scan_shards(rest, links, found);
  LinkQuery query(rest, sql_.engine());
  query.parameters.at(LinkQuery::kFree) = links;
  std::vector<std::int64_t> ids;
  std::optional<std::int64_t> last_id;
  bool has_more = false;
  sql_.query(fmt::format("SELECT id, hit::int, n FROM (SELECT l.id, row_number() OVER (ORDER BY "
                         "{0} ROWS UNBOUNDED PRECEDING) AS n, "
                         "strpos(lower(concat_ws(' ', folded_text, {1})), ?4) > 0 AS hit FROM "
                         "{2}links l WHERE {3} "
                         "ORDER BY {0} LIMIT ?7) AS scanned WHERE hit OR n = ?7 LIMIT ?8",
                         query.order, kSearchedColumns, query.joined, query.conditions),
             query.parameters, [&](SqlRow& row) {
               last_id = row.integer();
               if (row.boolean()) ids.push_back(*last_id);
               has_more = row.integer() == links || std::ssize(ids) == rest.limit;
             });
  fetch(ids, rest, found);
  rest.after_id = last_id;
  return has_more && rest.limit > 0;
}

/// The same. Numbering the rows, as above, would bring all of them to the coordinator.
bool TrigramSearch::scan_shards(LinkFilter& rest, std::int64_t links, std::vector<Link>& found) {
  LinkQuery query(rest, sql_.engine());
  const bool is_cut_short = query.end_after(sql_, links);
  const std::vector<std::int64_t> ids =
      sql_.all(fmt::format("SELECT l.id FROM {}links l WHERE {} AND strpos(lower(concat_ws(' ', "
                           "folded_text, {})), ?4) > 0 ORDER BY {} LIMIT ?8",
                           query.joined, query.conditions, kSearchedColumns, query.order),
               query.parameters, [](SqlRow& row) { return row.integer(); });
  const bool is_full = !ids.empty() && std::ssize(ids) == rest.limit;
  fetch(ids, rest, found);
  rest.after_id = is_full ? ids.back() : query.parameters.at(LinkQuery::kFree).integer;
  return (is_full || is_cut_short) && rest.limit > 0;
}

/// Those after the filter's cursor, in its order. Empty if the index cannot tell, or has too many.
std::optional<std::vector<std::int64_t>> TrigramSearch::indexed_ids(const LinkFilter& filter) {
  if (!has_trigram(filter.search) ||
      sql_.integer("SELECT 1 FROM pg_index WHERE indexrelid = to_regclass('links_by_text') AND "
                   "indisvalid") == 0) {
    return std::nullopt;
  }
  static const std::string query =
      fmt::format("SELECT id FROM links WHERE {} LIKE ?1 LIMIT ?2", indexed_text());
  std::vector<std::int64_t> ids = sql_.all(query, {like_pattern(filter.search), kMostFromIndex},
                                           [](SqlRow& row) { return row.integer(); });
  if (std::ssize(ids) == kMostFromIndex) return std::nullopt;
  std::erase_if(ids,
                [&](std::int64_t id) { return !filter.precedes(filter.after_id.value(), id); });
  std::sort(ids.begin(), ids.end(),
            [&](std::int64_t a, std::int64_t b) { return filter.precedes(a, b); });
  return ids;
}

/// Adds the links with these IDs that the filter admits, up to its limit, which it counts down.
void TrigramSearch::fetch(const std::vector<std::int64_t>& ids, LinkFilter& rest,
                          std::vector<Link>& found) {
  constexpr std::size_t kAtOnce = 250;
  const LinkSelect select(fmt::format("l.id = ANY (?1::bigint[]) ORDER BY l.id {}",
                                      rest.oldest_first ? "ASC" : "DESC"));
  for (std::size_t start = 0; start < ids.size() && rest.limit > 0; start += kAtOnce) {
    const auto some = std::span(ids).subspan(start, std::min(kAtOnce, ids.size() - start));
    for (Link& link : select.run(sql_, {postgres_array(some)})) {
      if (rest.limit == 0 || !rest.admits(link)) continue;
      found.push_back(std::move(link));
      --rest.limit;
    }
  }
}

void TrigramSearch::fill() {
  for_each_wrong([&](std::int64_t id, const std::string& folded) {
    sql_.send("UPDATE links SET folded_text = ?2 WHERE id = ?1",
              {id, SqlValue::null_if_empty(folded)});
  });
}

void TrigramSearch::verify(const std::function<void(std::int64_t)>& report) {
  for_each_wrong([&](std::int64_t id, const std::string& /*folded*/) { report(id); });
}

/// Gives `take` each link whose `folded_text` is wrong, and the right value.
void TrigramSearch::for_each_wrong(
    const std::function<void(std::int64_t, const std::string&)>& take) {
  static const std::string query = fmt::format(
      "SELECT id, folded_text, {0} FROM links, concat_ws(' ', {0}) AS whole WHERE id > ?1 AND "
      "(folded_text IS NOT NULL OR "
      "octet_length(whole) > length(whole) OR strpos(whole, '%') > 0 OR strpos(lower(whole), "
      "'xn--') > 0) ORDER BY id LIMIT 1000",
      kSearchedColumns);
  for (std::int64_t last_id = -1, after_id = -2; last_id != after_id;) {
    after_id = last_id;
    sql_.query(query, {after_id}, [&](SqlRow& row) {
      last_id = row.integer();
      const std::string stored = row.text();
      if (const std::string folded = folded_text(searched_values(row)); folded != stored)
        take(last_id, folded);
    });
  }
}

}  // namespace shorty
