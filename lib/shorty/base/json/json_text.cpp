#include "shorty/base/json/json_text.h"

#include "shorty/base/json/json_writer.h"

namespace shorty {

void append_json(std::string& out, const Json& value) {
  if (value.kind == Json::Kind::string) return append_json_string(out, value.text);
  if (value.kind != Json::Kind::array && value.kind != Json::Kind::object) {
    out += value.kind == Json::Kind::null ? std::string_view("null") : value.text;
    return;
  }
  out += value.kind == Json::Kind::array ? '[' : '{';
  for (const Json& child : value.children) {
    if (&child != &value.children.front()) out += ',';
    if (value.kind == Json::Kind::object) {
      append_json_string(out, child.name);
      out += ':';
    }
    append_json(out, child);
  }
  out += value.kind == Json::Kind::array ? ']' : '}';
}

}  // namespace shorty
