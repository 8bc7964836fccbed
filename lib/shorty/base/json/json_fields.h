#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/base/time/times.h"

namespace shorty {

/// Reads an object's members by name and type. One that is missing or null gives an empty result;
/// one of the wrong type throws Error(invalid) for that field. The object must outlive this.
class JsonFields {
 public:
  explicit JsonFields(const Json& object);

  [[nodiscard]] bool is_null(std::string_view name) const;

  std::optional<std::string> string(std::string_view name);
  std::optional<std::string> string_or_number(std::string_view name);
  std::optional<bool> boolean(std::string_view name);
  /// Also from a string of digits, as IDs are sent.
  std::optional<std::int64_t> integer(std::string_view name);
  std::optional<TimeInput> time(std::string_view name);
  std::optional<std::vector<std::string>> strings(std::string_view name);
  /// Of whatever kind, or a null pointer.
  const Json* any(std::string_view name);
  const std::vector<Json>& array(std::string_view name);

  /// Throws if the object has a member that was not asked for, or has one twice.
  void refuse_others() const;

 private:
  const Json* take(std::string_view name, std::string_view expected, Json::Kind kind,
                   Json::Kind other_kind = Json::Kind::null);

  const Json& object_;
  std::vector<std::string_view> known_;
};

}  // namespace shorty
