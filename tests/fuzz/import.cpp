#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/keys/lookup.h"
#include "shorty/transfer/formats/csv.h"
#include "shorty/transfer/import/row_reader.h"
#include "tests/fuzz/property.h"

namespace shorty::fuzz {
namespace {

void check_row(const ImportRow& row, const LinkRules& rules) {
  if (row.error) {
    accepted([&]() -> bool { throw Error(*row.error); });
    return;
  }
  const Link& link = row.link;
  require(rules.accept_target(link.target) == link.target, "a target is in its stored form");
  require(is_utf8(link.title) && is_utf8(link.user), "text is UTF-8");
  require(link.created_at >= 0 && link.created_at <= kLatestTime, "a time can be written");
  require(link.visits >= 0 && link.max_visits.value_or(1) > 0, "counts are in range");
  if (link.key().empty()) return;
  const BaseUrl& base = rules.domains().default_domain().base_url;
  const std::string short_url = base.short_url(link.key());
  require(cache_names(base.split_pasted(short_url)).whole == link.key(),
          "a short URL leads to its key");
}

bool check_file(std::string_view text) {
  static const LinkRules rules(TargetRules(), Domains(BaseUrl("https://s.test"), {}));
  const MemorySource source(text);
  const ReadOptions options{.user = "dana"};
  RowReader reader(source, options, rules, 0);
  std::int64_t line = 1;
  for (std::size_t rows = 0; const auto row = reader.next(); ++rows) {
    require(rows <= text.size(), "the reader moves on");
    require(row->line >= line, "lines are in order");
    line = row->line;
    check_row(*row, rules);
  }
  return true;
}

void check_exported_cell(std::string_view text) {
  const std::string row = csv_cell(text) + ",end";
  std::vector<std::string> cells;
  require(split_csv_row(row, {}, cells) == row.size() && cells.size() == 2, "a cell stays one");
  require(without_guard(cells[0]) == text, "import undoes the guard");
  const std::string_view shown = trim(cells[0]);
  require(shown.empty() || !contains("=+-@", shown.front()), "no cell starts a formula");
}

}  // namespace
}  // namespace shorty::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shorty::fuzz;
  const std::string_view text = as_text(data, size);
  accepted([&] { return check_file(text); });
  check_exported_cell(text);
  return 0;
}
