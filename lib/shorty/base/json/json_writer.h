#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

/// Appends `text` as a JSON string. Control characters, those of terminals included, are escaped,
/// and invalid UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view text);

/// Writes one JSON object on one line, in the order of the calls, with no tree in between.
class JsonWriter {
 public:
  JsonWriter& string(std::string_view name, std::string_view value);
  /// Null if `value` is empty.
  JsonWriter& string_or_null(std::string_view name, std::string_view value);
  JsonWriter& integer(std::string_view name, std::optional<std::int64_t> value);
  JsonWriter& boolean(std::string_view name, bool value);
  JsonWriter& time(std::string_view name, std::optional<UnixMs> value);
  JsonWriter& strings(std::string_view name, const std::vector<std::string>& values);
  /// `json` is written as it is.
  JsonWriter& raw(std::string_view name, std::string_view json);

  /// An array with the JSON that `to_json` gives for each item.
  template <typename Items, typename ToJson>
  JsonWriter& array(std::string_view name, const Items& items, const ToJson& to_json) {
    raw(name, "[");
    for (const auto& item : items) {
      if (text_.back() != '[') text_ += ',';
      text_ += to_json(item);
    }
    text_ += ']';
    return *this;
  }

  /// Ends the object and gives up its text.
  [[nodiscard]] std::string finish();

 private:
  std::string text_ = "{";
};

}  // namespace shorty
