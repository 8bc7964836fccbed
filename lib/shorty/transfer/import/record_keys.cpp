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
  /// Decoded, and without a slash at either end.
  std::string path;
};

std::string plain_path(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.starts_with('/')) path.remove_prefix(1);
  if (!contains(path, '%')) return std::string(path);
  std::string decoded = percent_decode(path);
  return is_utf8(decoded) ? decoded : std::string(path);
}

KeyCell split_key_cell(std::string_view cell, bool is_url_column) {
  const std::size_t scheme_end = cell.find("://");
  if (scheme_end != std::string_view::npos) {
    cell.remove_prefix(scheme_end + 3);
  } else if (const std::size_t slash = cell.find('/');
             slash == std::string_view::npos || slash == 0 ||
             !(is_url_column || looks_like_host(cell.substr(0, slash)))) {
    return {{}, plain_path(cell)};
  }
  const std::string_view host = take_until(cell, '/');
  return {host, plain_path(cell.substr(0, cell.find_first_of("?#")))};
}

std::vector<std::string> custom_keys_in(const Record& record) {
  const std::string& cell = record[Field::custom_key];
  return cell.empty() ? std::vector<std::string>()
                      : read_list(cell, contains(cell, '/') ? "|," : "");
}

/// With its last slash.
std::string folder_shared_in(const LookAhead& file) {
  std::optional<std::string> shared;
  const auto meet = [&](std::string_view cell, bool is_url_column) {
    const KeyCell url = split_key_cell(cell, is_url_column);
    if (url.host.empty() || url.path.empty()) return;
    if (!shared) shared = url.path;
    const auto end =
        std::mismatch(shared->begin(), shared->end(), url.path.begin(), url.path.end());
    shared->erase(end.first, shared->end());
    shared->resize(shared->rfind('/') + 1);
  };
  file.for_each([&](const Record& record) {
    for (const std::string& cell : custom_keys_in(record)) meet(trim(cell), false);
    meet(record[record[Field::short_url].empty() ? Field::key : Field::short_url],
         !record[Field::short_url].empty());
    return shared != "";
  });
  return shared.value_or("");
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

void RecordKeys::note_folder(std::string_view folder, std::string_view host) {
  if (folder.empty() || folder == domains_.folder_of(host) || !notes_.wants("(folder)")) return;
  notes_.add("(folder)", fmt::format("short URLs have {} before their keys; end --base-url with "
                                     "that path to keep them working",
                                     quote(folder.substr(0, folder.size() - 1))));
}

/// The key in the path of a short URL.
std::string RecordKeys::without_folder(std::string path, std::string_view host) {
  if (host.empty() || !contains(path, '/')) return path;
  std::string folder = domains_.folder_of(host);
  if (folder.empty() || !path.starts_with(folder)) {
    if (!shared_folder_) shared_folder_ = folder_shared_in(file_);
    folder = path.starts_with(*shared_folder_) ? *shared_folder_ : "";
  }
  note_folder(folder, host);
  return path.erase(0, folder.size());
}

bool RecordKeys::read(const Record& record, Link& link) {
  const KeyCell short_url = split_key_cell(record[Field::short_url], true);
  const bool is_on_default = record.columns->has(Field::domain) && record[Field::domain].empty();
  std::string_view domain = short_url.host.empty() ? record[Field::domain] : short_url.host;
  if (is_on_default && (domain.empty() || domains_.wants_only_default())) domain = "default";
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
  const auto add = [&](KeyCell cell) {
    has_keys = true;
    const std::string_view host =
        cell.host.empty() || cell.host == short_url.host ? domain : cell.host;
    if (!domains_.wants(host)) return;
    place_on(host);
    add_key(link, without_folder(std::move(cell.path), cell.host));
  };
  for (const std::string& cell : custom_keys_in(record)) add(split_key_cell(trim(cell), false));
  const std::string& key = record[Field::key];
  // The column of keys says where the key starts in the short URL. Only the CSV of Shlink's web
  // client has the whole path there.
  const std::string named = short_url.path.empty() ? "" : plain_path(key);
  if (named.empty() || !('/' + short_url.path).ends_with('/' + named)) {
    if (!key.empty()) add(split_key_cell(key, false));
    if (!record[Field::short_url].empty()) add(short_url);
  } else if (record.columns->from_shlink &&
             record.columns->name_of(Field::created) == "createdAt") {
    add(short_url);
  } else {
    add({{}, named});
    if (!link.alias.empty())
      note_folder(short_url.path.substr(0, short_url.path.size() - named.size()), domain);
  }
  if (!has_keys) place_on(domain);
  return has_keys ? !link.alias.empty() : domains_.wants(domain);
}

}  // namespace shorty
