#include "shorty/transfer/import/record_keys.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/keys/alias.h"
#include "shorty/transfer/formats/cell_values.h"

namespace shorty {
namespace {

/// A cell that holds a key, a path or a whole short URL.
struct KeyCell {
  /// Empty unless it is a URL.
  std::string_view host;
  std::string_view path;
};

KeyCell split_key_cell(std::string_view cell, bool is_url_column) {
  const std::size_t scheme_end = cell.find("://");
  if (scheme_end != std::string_view::npos) {
    cell.remove_prefix(scheme_end + 3);
  } else if (const std::size_t slash = cell.find('/');
             slash == std::string_view::npos || slash == 0 ||
             !(is_url_column || contains(cell.substr(0, slash), '.'))) {
    return {{}, cell};
  }
  const std::string_view host = take_until(cell, '/');
  return {host, cell.substr(0, cell.find_first_of("?#"))};
}

void add_key(Link& link, std::string key) {
  check_imported_key(key);
  auto& others = link.other_aliases;
  if (key == link.alias || key == link.generated_key ||
      std::find(others.begin(), others.end(), key) != others.end()) {
    return;
  }
  if (others.size() == kMaxOtherAliases) {
    fail(ErrorCode::invalid, "the link is over the limit of {} other keys", kMaxOtherAliases);
  }
  (link.key().empty() ? link.alias : others.emplace_back()) = std::move(key);
}

void read_own_keys(const Record& record, Link& link) {
  const std::string& key = record[Field::key];
  if (key.empty()) return;
  const bool is_generated = record[Field::custom_key].empty();
  link.generated_key = is_generated ? key : record[Field::generated_key];
  if (!link.generated_key.empty()) check_imported_key(link.generated_key);
  check_imported_key(key);
  if (key != link.generated_key) link.alias = key;
  for (std::string& other : read_list(record[Field::other_keys], "|")) {
    add_key(link, std::move(other));
  }
}

}  // namespace

void check_imported_key(std::string_view key) {
  constexpr std::size_t kMaxKeyBytes = 1024;
  const auto refuse = [&](std::string_view cause) {
    fail(ErrorCode::invalid, "the key {} {}", quote(key), cause);
  };
  if (key.empty()) fail(ErrorCode::invalid, "the short URL has no key");
  if (key.size() > kMaxKeyBytes) refuse(fmt::format("is over the limit of {} bytes", kMaxKeyBytes));
  if (!is_utf8(key) || has_control(key)) refuse("is not printable UTF-8 text");
  const std::vector<std::string_view> segments = split(key, '/');
  if (segments.size() > kMaxKeySegments) {
    refuse(fmt::format("is over the limit of {} segments", kMaxKeySegments));
  }
  for (const std::string_view segment : segments) {
    if (segment.empty() || segment == "." || segment == "..")
      refuse("is not a path that a browser keeps");
  }
  if (segments.size() > 1 ? is_reserved_name(segments.front()) || segments.front() == "-"
                          : is_reserved_name(key) && !is_one_of(to_lower(key), "r api")) {
    refuse("is reserved for shorty's own routes");
  }
}

std::string RecordKeys::key_of(std::string_view path, bool from_url) {
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.starts_with('/')) path.remove_prefix(1);
  if (const std::size_t slash = path.rfind('/'); from_url && slash != std::string_view::npos) {
    if (const std::string_view folder = path.substr(0, slash); notes_.wants("(folder)")) {
      notes_.add("(folder)", fmt::format("short URLs have {} before their keys; end --base-url "
                                         "with that path to keep them working",
                                         quote(folder)));
    }
    path.remove_prefix(slash + 1);
  }
  std::string decoded = percent_decode(path);
  return is_utf8(decoded) ? decoded : std::string(path);
}

bool RecordKeys::read(const Record& record, Link& link) {
  std::string_view domain = split_key_cell(record[Field::short_url], true).host;
  if (domain.empty()) domain = record[Field::domain];
  if (domain.empty() && record.columns->has(Field::domain)) domain = "default";
  new_domain_.reset();
  // A link has one domain, so of several keys the first that is on an added one decides.
  const auto place_on = [&](std::string_view host) {
    const Domain* added = link.domain_id == kDefaultDomain ? domains_.added(host) : nullptr;
    if (added != nullptr) link.domain_id = added->id;
  };
  if (record.columns->from_shorty) {
    read_own_keys(record, link);
    new_domain_ = domains_.missing_domain(record, link);
    place_on(record[Field::domain].empty() ? domain : record[Field::domain]);
    return domains_.wants(domain);
  }
  bool has_keys = false;
  const auto add = [&](std::string_view cell, bool is_url_column) {
    if (cell.empty()) return;
    has_keys = true;
    const KeyCell parts = split_key_cell(cell, is_url_column);
    const std::string_view host = parts.host.empty() ? domain : parts.host;
    if (!domains_.wants(host)) return;
    place_on(host);
    add_key(link, key_of(parts.path, !parts.host.empty()));
  };
  const std::string& custom = record[Field::custom_key];
  for (const std::string& cell : read_list(custom, contains(custom, '/') ? "|," : "")) {
    add(trim(cell), false);
  }
  add(record[Field::key], false);
  add(record[Field::short_url], true);
  if (!has_keys) place_on(domain);
  return has_keys ? !link.alias.empty() : domains_.wants(domain);
}

}  // namespace shorty
