#include "shorty/store/sql/search/search_index.h"

#include "shorty/base/text/text.h"
#include "shorty/store/sql/search/search_blocks.h"
#include "shorty/store/sql/search/trigram_search.h"

namespace shorty {

std::unique_ptr<SearchIndex> search_index_of(SqlConnection& sql) {
  if (sql.engine() == SqlEngine::postgresql) return std::make_unique<TrigramSearch>(sql);
  return std::make_unique<SearchBlocks>(sql);
}

SearchedValues searched_values(const Link& link) {
  return {link.target, link.path_template, join(link.rules.lines(), "\n"), link.title,
          link.alias,  link.generated_key, join(link.other_aliases, "\n"), join(link.tags, "\n")};
}

SearchedValues searched_values(SqlRow& row) {
  SearchedValues values;
  for (std::string& value : values) value = row.text();
  return values;
}

}  // namespace shorty
