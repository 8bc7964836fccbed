#include "shorty/base/json/json_text.h"

#include "shorty/base/json/json_writer.h"

namespace shorty {

void append_json(std::string& out, const Json& value) {
  using Kind = Json::Kind;
  if (value.kind == Kind::string) return append_json_string(out, value.text);
  if (value.kind != Kind::array && value.kind != Kind::object) {
    out += value.kind == Kind::null ? std::string_view("null") : value.text;
    return;
  }
  out += value.kind == Kind::array ? '[' : '{';
  for (const Json& child : value.children) {
    if (&child != &value.children.front()) out += ',';
    if (value.kind == Kind::object) {
      append_json_string(out, child.name);
      out += ':';
    }
    append_json(out, child);
  }
  out += value.kind == Kind::array ? ']' : '}';
}

}  // namespace shorty
