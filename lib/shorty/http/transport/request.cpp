#include "shorty/http/transport/request.h"

#include <algorithm>

namespace shorty {
namespace {

auto named(std::string_view name) {
  return [name](const Request::Header& header) { return header.is(name); };
}

}  // namespace

std::string_view Request::header(std::string_view name) const {
  const auto found = std::find_if(headers.begin(), headers.end(), named(name));
  return found == headers.end() ? std::string_view() : found->value;
}

bool Request::has_header(std::string_view name) const {
  return std::any_of(headers.begin(), headers.end(), named(name));
}

}  // namespace shorty
