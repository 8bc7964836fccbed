#include "shorty/http/routing/multipart.h"

#include <fmt/core.h>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

/// Of `type; a=1; b="2;3"`, without its quotes.
std::string_view parameter_of(std::string_view header, std::string_view wanted) {
  take_until(header, ';');
  while (!header.empty()) {
    const std::string_view name = trim(take_until(header, '='));
    header = trim(header);
    const bool is_quoted = header.starts_with('"');
    if (is_quoted) header.remove_prefix(1);
    const std::string_view value =
        is_quoted ? take_until(header, '"') : trim(take_until(header, ';'));
    if (equal_ignoring_case(name, wanted)) return value;
    if (is_quoted) take_until(header, ';');
  }
  return {};
}

/// Removes a part's head from `body`, with the empty line that ends it.
std::string_view take_part_name(std::string_view& body) {
  std::string_view name;
  for (auto line = trim(take_until(body, '\n')); !line.empty();
       line = trim(take_until(body, '\n'))) {
    if (equal_ignoring_case(take_until(line, ':'), "Content-Disposition"))
      name = parameter_of(line, "name");
  }
  return name;
}

}  // namespace

bool is_multipart_form(std::string_view content_type) {
  return equal_ignoring_case(trim(take_until(content_type, ';')), "multipart/form-data");
}

std::optional<Multipart> plain_multipart(std::string_view content_type, std::string_view body) {
  // RFC 2046 allows 70 bytes. Some limit is needed, since a search compares it at each position.
  constexpr std::size_t kMaxBoundaryBytes = 200;
  if (!is_multipart_form(content_type)) return std::nullopt;
  const std::string_view boundary = parameter_of(content_type, "boundary");
  if (boundary.empty() || boundary.size() > kMaxBoundaryBytes) return std::nullopt;
  const std::string next_part = fmt::format("\r\n--{}\r\n", boundary);
  const std::string_view opening = std::string_view(next_part).substr(2);
  if (!contains(body, opening)) return std::nullopt;
  body.remove_prefix(body.find(opening));

  Multipart plain{fmt::format("multipart/form-data; boundary=\"{}\"", boundary), {}};
  for (std::size_t parts = 1; !body.empty(); ++parts) {
    body.remove_prefix(opening.size());
    const std::string_view name = take_part_name(body);
    if (parts > kMaxParts || name.size() > kMaxPartNameBytes) return std::nullopt;
    const std::size_t end = body.find(next_part);
    const std::string_view rest = end == std::string_view::npos ? body : body.substr(0, end + 2);
    plain.body +=
        fmt::format("{}Content-Disposition: form-data; name=\"{}\"\r\n\r\n{}", opening, name, rest);
    body.remove_prefix(rest.size());
  }
  if (plain.body.ends_with("--")) plain.body += "\r\n";
  return plain;
}

}  // namespace shorty
