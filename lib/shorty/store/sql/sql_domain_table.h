#pragma once

#include <cstdint>
#include <vector>

#include "shorty/links/domain.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlDomainTable final : public DomainTable {
 public:
  explicit SqlDomainTable(SqlConnection& sql) : sql_(sql) {}

  std::int64_t version() override;
  std::vector<Domain> all() override;
  void put(const Domain& domain) override;
  void remove(std::int64_t id) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
