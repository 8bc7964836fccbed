#include "shorty/base/json/json_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "shorty/base/text/unicode.h"
#include "shorty/base/time/times.h"

namespace shorty {

void append_json_string(std::string& out, std::string_view text) {
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> plain{};
    for (std::size_t c = ' '; c <= '~'; ++c) plain.at(c) = c != '"' && c != '\\';
    return plain;
  }();
  const auto is_plain = [](char c) { return kIsPlain[static_cast<unsigned char>(c)]; };
  out += '"';
  while (true) {
    const std::string_view plain(text.begin(),
                                 std::find_if_not(text.begin(), text.end(), is_plain));
    out += plain;
    text.remove_prefix(plain.size());
    if (text.empty()) break;
    const std::string_view rest = text;
    const char32_t c = take_code_point(text);
    if (c == '"' || c == '\\') {
      out += {'\\', rest.front()};
    } else if (c == kInvalidCodePoint) {
      out += "\\ufffd";
    } else if (is_control(c) || c == 0x2028 || c == 0x2029) {
      out += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c));
    } else {
      out += rest.substr(0, rest.size() - text.size());
    }
  }
  out += '"';
}

JsonWriter& JsonWriter::raw(std::string_view name, std::string_view json) {
  if (text_.size() > 1) text_ += ',';
  append_json_string(text_, name);
  text_ += ':';
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view name, std::string_view value) {
  raw(name, {});
  append_json_string(text_, value);
  return *this;
}

JsonWriter& JsonWriter::string_or_null(std::string_view name, std::string_view value) {
  return value.empty() ? raw(name, "null") : string(name, value);
}

JsonWriter& JsonWriter::integer(std::string_view name, std::optional<std::int64_t> value) {
  return raw(name, value ? std::to_string(*value) : "null");
}

JsonWriter& JsonWriter::boolean(std::string_view name, bool value) {
  return raw(name, value ? "true" : "false");
}

JsonWriter& JsonWriter::time(std::string_view name, std::optional<UnixMs> value) {
  return value ? string(name, format_time(*value)) : raw(name, "null");
}

JsonWriter& JsonWriter::strings(std::string_view name, const std::vector<std::string>& values) {
  return array(name, values, [](const std::string& value) {
    std::string json;
    append_json_string(json, value);
    return json;
  });
}

std::string JsonWriter::finish() {
  text_ += '}';
  return std::move(text_);
}

}  // namespace shorty
