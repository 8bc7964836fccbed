#include "shorty/store/sql/search/search_blocks.h"

#include <fmt/format.h>

#include <utility>

#include "shorty/store/sql/link_query.h"

namespace shorty {
namespace {

// A block ends at any of these three.
constexpr int kPercentFull = 35;
constexpr std::int64_t kLinks = 128;
constexpr std::size_t kTextBytes = std::size_t{256} * 1024;

/// Edits may fill it this far before it is cut anew.
constexpr int kPercentOverfull = 55;

/// The tail is read to be cut, and its last links stay in it. A bulk write does that less often.
constexpr std::int64_t kBulkTail = 8 * kLinks;

using IdRange = std::pair<std::int64_t, std::int64_t>;

void put_in(SearchedText& text, const SearchedValues& values) {
  text.clear();
  for (std::size_t i = 0; i < values.size(); ++i) add_searched_column(text, i, values.at(i));
}

}  // namespace

std::vector<Link> SearchBlocks::find(const LinkFilter& filter) {
  std::vector<Link> links;
  LinkFilter rest = filter;
  const auto search_in = [&](const IdRange& range) {
    if (rest.limit == 0) return;
    const std::int64_t edge = filter.oldest_first ? range.first - 1 : range.second + 1;
    if (!rest.after_id || filter.precedes(*rest.after_id, edge)) rest.after_id = edge;
    LinkQuery query(rest, sql_.engine());
    const std::int64_t end = filter.oldest_first ? range.second : range.first;
    query.parameters.at(LinkQuery::kFree) = end;
    for (Link& link :
         query.run(sql_, fmt::format(" AND {} {} ?7 AND contains_folded(?4, {})", query.id,
                                     filter.oldest_first ? "<=" : ">=", kSearchedColumns))) {
      links.push_back(std::move(link));
      --rest.limit;
    }
    if (filter.precedes(*rest.after_id, end)) rest.after_id = end;
  };
  // It is read first, so that blocks that are cut meanwhile hide no link.
  const IdRange tail{last_covered_id() + 1, INT64_MAX - 1};
  if (!filter.oldest_first) search_in(tail);
  GramSet wanted;
  wanted.add(filter.search);
  const std::string blocks = fmt::format(
      "SELECT first_id, last_id FROM search_blocks WHERE {} AND has_grams(grams, ?2) ORDER BY "
      "first_id {} LIMIT 32",
      filter.oldest_first ? "last_id > ?1" : "first_id < ?1", filter.oldest_first ? "ASC" : "DESC");
  while (rest.limit > 0) {
    const auto ranges =
        sql_.all(blocks, {rest.after_id.value_or(-1), wanted.bytes()}, [](SqlRow& row) {
          return IdRange{row.integer(), row.integer()};
        });
    if (ranges.empty()) break;
    for (const IdRange& range : ranges) search_in(range);
  }
  if (filter.oldest_first) search_in(tail);
  return links;
}

void SearchBlocks::note(const Link& link, bool is_new) {
  if (!covered_) covered_ = last_covered_id();
  if (link.id > *covered_) {
    if (!is_new) return;
    room_in_tail_ =
        room_in_tail_
            ? *room_in_tail_ - 1
            : kLinks - sql_.integer("SELECT count(*) FROM links WHERE id > ?1", {*covered_});
    if (*room_in_tail_ <= 0) fill();
    return;
  }
  const Block before = block_nearest(link.id).value();
  Block block{std::min(before.first_id, link.id), std::max(before.last_id, link.id), before.grams};
  SearchedText text;
  put_in(text, searched_values(link));
  block.grams.add(text.lines());
  if (!is_new && before.grams.includes(block.grams)) return;
  if (block.grams.percent_full() > kPercentOverfull) return rebuild(block.first_id, block.last_id);
  if (block.first_id != before.first_id)
    sql_.send("DELETE FROM search_blocks WHERE first_id = ?1", {before.first_id});
  put(block);
}

void SearchBlocks::forget(std::int64_t link_id) {
  const std::optional<Block> block = block_nearest(link_id);
  if (block && link_id <= block->last_id) rebuild(block->first_id, block->last_id);
}

void SearchBlocks::fill() {
  std::optional<Block> rest;
  for (const Block& block : cut(last_covered_id() + 1, INT64_MAX, rest)) put(block);
  covered_.reset();
  room_in_tail_ = kBulkTail;
}

void SearchBlocks::verify(const std::function<void(std::int64_t)>& report) {
  std::optional<Block> block;
  for_each_text(0, last_covered_id(), [&](std::int64_t id, std::string_view text) {
    if (!block || id > block->last_id) block = block_nearest(id);
    GramSet grams;
    grams.add(text);
    if (id < block->first_id || id > block->last_id || !block->grams.includes(grams)) report(id);
  });
}

std::int64_t SearchBlocks::last_covered_id() {
  return sql_
      .one("SELECT last_id FROM search_blocks ORDER BY first_id DESC LIMIT 1", {},
           [](SqlRow& row) { return row.integer(); })
      .value_or(-1);
}

/// The last one that starts at or before the ID, or else the first.
std::optional<SearchBlocks::Block> SearchBlocks::block_nearest(std::int64_t link_id) {
  return sql_.one(
      "SELECT first_id, last_id, grams FROM search_blocks WHERE first_id <= max(?1, (SELECT "
      "min(first_id) FROM search_blocks)) "
      "ORDER BY first_id DESC LIMIT 1",
      {link_id}, [](SqlRow& row) {
        return Block{row.integer(), row.integer(), GramSet(row.text())};
      });
}

void SearchBlocks::for_each_text(std::int64_t first_id, std::int64_t last_id,
                                 const std::function<void(std::int64_t, std::string_view)>& take) {
  static const std::string query =
      fmt::format("SELECT id, searched_text({}) FROM links WHERE id BETWEEN ?1 AND ?2 ORDER BY id",
                  kSearchedColumns);
  sql_.query(query, {first_id, last_id}, [&](SqlRow& row) {
    const std::int64_t id = row.integer();
    take(id, row.text());
  });
}

/// The whole blocks of a range of links. Those that are left over go to `rest`.
std::vector<SearchBlocks::Block> SearchBlocks::cut(std::int64_t first_id, std::int64_t last_id,
                                                   std::optional<Block>& rest) {
  std::vector<Block> blocks;
  std::int64_t links = 0;
  std::size_t bytes = 0;
  std::size_t next_count_bytes = 0;
  // A byte sets one bit at most, so the bits need counting only now and then.
  const auto is_full = [&](const GramSet& grams) {
    if (bytes < next_count_bytes) return false;
    const int percent_left = kPercentFull - grams.percent_full();
    next_count_bytes =
        bytes + static_cast<std::size_t>(std::max(percent_left, 6)) * GramSet::kBytes * 8 / 100;
    return percent_left <= 0;
  };
  for_each_text(first_id, last_id, [&](std::int64_t id, std::string_view text) {
    if (!rest) rest = Block{.first_id = id};
    rest->last_id = id;
    rest->grams.add(text);
    bytes += text.size();
    if (++links < kLinks && bytes < kTextBytes && !is_full(rest->grams)) return;
    blocks.push_back(*std::exchange(rest, std::nullopt));
    links = 0;
    bytes = next_count_bytes = 0;
  });
  return blocks;
}

void SearchBlocks::rebuild(std::int64_t first_id, std::int64_t last_id) {
  std::optional<Block> rest;
  std::vector<Block> blocks = cut(first_id, last_id, rest);
  if (rest && !blocks.empty() && rest->grams.percent_full() < kPercentFull / 2) {
    blocks.back().last_id = rest->last_id;
    blocks.back().grams.add(rest->grams);
  } else if (rest) {
    blocks.push_back(*rest);
  }
  sql_.send("DELETE FROM search_blocks WHERE first_id BETWEEN ?1 AND ?2", {first_id, last_id});
  for (const Block& block : blocks) put(block);
  covered_.reset();
}

void SearchBlocks::put(const Block& block) {
  sql_.send("INSERT OR REPLACE INTO search_blocks VALUES (?1, ?2, CAST(?3 AS BLOB))",
            {block.first_id, block.last_id, block.grams.bytes()});
}

}  // namespace shorty
