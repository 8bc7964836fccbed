#include "shorty/ids/decoding/surroundings.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/text.h"
#include "shorty/ids/decoding/site_urls.h"

namespace shorty {
namespace {

constexpr std::size_t kLongestName = 40;

constexpr auto kIdWords = std::to_array<std::string_view>(
    {"id", "ids", "uid", "uuid", "guid", "pk", "rkey", "snowflake", "tsid", "ulid", "xid", "oid"});
constexpr auto kRandomIdWords =
    std::to_array<std::string_view>({"trace", "span", "traceid", "spanid", "query", "queryid"});
constexpr auto kOtherWords = std::to_array<std::string_view>(
    {"time",     "timestamp", "ts",          "at",     "date",      "mtime",   "ctime",
     "atime",    "uptime",    "ticks",       "cycles", "deadline",  "expires", "ns",
     "nano",     "nanos",     "nanoseconds", "us",     "micros",    "ms",      "millis",
     "duration", "elapsed",   "latency",     "took",   "bytes",     "size",    "length",
     "offset",   "count",     "total",       "sum",    "limit",     "amount",  "wei",
     "inode",    "seed",      "nonce",       "salt",   "hash",      "sha",     "sha1",
     "sha256",   "sha512",    "md5",         "crc",    "crc64",     "xxhash",  "checksum",
     "digest",   "etag",      "fingerprint", "commit", "signature", "sig",     "token",
     "secret",   "password"});
constexpr auto kUnits =
    std::to_array<std::string_view>({"ns", "us", "ms", "bytes", "cycles", "ticks", "nanoseconds"});

constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }

template <typename Words>
bool is_among(std::string_view word, const Words& words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view each) {
    return each.size() == word.size() && equal_ignoring_case(each, word);
  });
}

std::string_view last(std::string_view text, std::size_t count) {
  return text.substr(text.size() - std::min(count, text.size()));
}

/// Removes and returns the characters at the end of `text` for which `belongs` holds.
template <typename Predicate>
std::string_view take_back(std::string_view& text, const Predicate& belongs) {
  const auto size = static_cast<std::size_t>(std::find_if_not(text.rbegin(), text.rend(), belongs) -
                                             text.rbegin());
  const std::string_view taken = last(text, size);
  text.remove_suffix(size);
  return taken;
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), is_alphanumeric)};
}

/// The last word of a name in snake case or camel case.
std::string_view take_last_word(std::string_view& name) {
  take_back(name, [](char c) { return c == '_' || c == '-' || c == '.'; });
  const std::string_view whole = name;
  if (take_back(name, [](char c) { return is_lower(c) || is_digit(c); }).empty() ||
      whole.ends_with("IDs") || is_digit(whole.back())) {
    take_back(name, is_upper);
  } else if (!name.empty() && is_upper(name.back())) {
    name.remove_suffix(1);
  }
  return whole.substr(name.size());
}

bool has_both_cases_inside(std::string_view word) {
  return word.size() > 1 && std::any_of(word.begin() + 1, word.end(), is_upper) &&
         std::any_of(word.begin(), word.end(), is_lower);
}

}  // namespace

bool looks_generated(std::string_view word) {
  if (std::any_of(word.begin(), word.end(), is_digit)) return true;
  // A name in camel case has a capital for every four letters or so, at the most.
  const auto capitals = static_cast<std::size_t>(std::count_if(word.begin(), word.end(), is_upper));
  return capitals * 4 >= word.size() && has_both_cases_inside(word);
}

Surroundings::Surroundings(std::string_view text, std::string_view word) {
  const auto start = static_cast<std::size_t>(word.data() - text.data());
  before_ = last(text.substr(0, start), kSurroundingBytes);
  after_ = text.substr(start + word.size(), kLongestName);
}

Surroundings::Label Surroundings::label() const {
  std::string_view name = last(before_, kLongestName);
  if (name.ends_with('/') || name.ends_with('#')) return Label::id;
  const std::string_view gap = take_back(name, [](char c) { return contains("\"'\\:=[( \t", c); });
  const std::string_view word = take_last_word(name);
  if (is_among(word, kRandomIdWords)) return gap == " " ? Label::none : Label::random_id;
  if (is_among(word, kIdWords)) {
    const bool is_one_name = !name.empty() && name.back() != ' ';
    return is_one_name && is_among(take_last_word(name), kRandomIdWords) ? Label::random_id
                                                                         : Label::id;
  }
  // In `took 12 ms 1050118621198921728` or `12ms ...`, the unit ends the value before.
  if (gap.find_first_not_of(" \t") == std::string_view::npos &&
      (is_among(word, kUnits) || word == "at"))
    return Label::none;
  return is_among(word, kOtherWords) ? Label::other : Label::none;
}

LayoutHint Surroundings::hint() const {
  std::string_view rest = before_;
  const std::string_view token =
      take_back(rest, [](char c) { return c > ' ' && c != '"' && c != '\'' && c != ','; });
  if (const LayoutHint markup = hint_of_markup(token); markup.layout != nullptr) return markup;
  std::size_t slash = token.rfind("://");
  if (slash == std::string_view::npos) slash = token.rfind(":\\/");
  if (slash != std::string_view::npos) return hint_of_url(token.substr(slash));
  slash = token.find('/');
  if (slash == std::string_view::npos) return {};
  rest = token.substr(0, slash);
  take_back(rest, [](char c) { return is_alphanumeric(c) || c == '.' || c == '-'; });
  return hint_of_url(token.substr(rest.size()));
}

bool Surroundings::is_quantity() const {
  const auto digit_beside = [](std::string_view two, std::size_t point) {
    return two.size() == 2 && two[point] == '.' && is_digit(two[1 - point]);
  };
  const std::string_view lead = last(before_, 2);
  const bool is_negative = lead.ends_with('-') && contains("=:[(, \n-", lead.front());
  return is_negative || digit_beside(lead, 1) || digit_beside(after_.substr(0, 2), 0) ||
         (after_.starts_with(' ') && is_among(first_word(after_.substr(1)), kUnits) &&
          !after_.substr(1 + first_word(after_.substr(1)).size()).starts_with('='));
}

bool Surroundings::is_in_encoded_data() const {
  if (before_.ends_with('+') || after_.starts_with('+') || after_.starts_with('=')) return true;
  // Beside a real ID stand words, and beside a stretch of base 64 stands more of it.
  const auto is_noise = [](std::string_view word) {
    return has_both_cases_inside(word) && looks_generated(word);
  };
  const auto is_joint = [](char c) { return c == '/' || c == '_' || c == '-'; };
  std::string_view rest = last(before_, kLongestName);
  if (!take_back(rest, is_joint).empty() && is_noise(take_back(rest, is_alphanumeric))) return true;
  return !after_.empty() && is_joint(after_.front()) && is_noise(first_word(after_.substr(1)));
}

}  // namespace shorty
