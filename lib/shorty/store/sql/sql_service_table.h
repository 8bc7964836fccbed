#pragma once

#include "shorty/service/store.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlServiceTable final : public ServiceTable {
 public:
  explicit SqlServiceTable(SqlConnection& sql) : sql_(sql) {}

  std::optional<std::string> property(std::string_view name) override;
  void put_property(std::string_view name, std::string_view value) override;
  void hold_request(std::string_view key) override;
  std::optional<RememberedRequest> request(std::string_view key) override;
  void put_request(std::string_view key, const RememberedRequest& request) override;
  void forget_requests_before(UnixMs time) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
