#include "shorty/links/keys/nearest_names.h"

#include <algorithm>
#include <utility>

#include "shorty/base/text/unicode.h"
#include "shorty/links/keys/spelling.h"

namespace shorty {
namespace {

constexpr std::size_t kMostSlips = 2;
constexpr std::size_t kShortestPart = 3;
constexpr std::size_t kFar = 1U << 20U;

std::u32string letters_of(std::string_view name) {
  const std::string skeleton = skeleton_of(name);
  std::u32string letters;
  for (std::string_view rest = skeleton; !rest.empty();) letters += take_code_point(rest);
  return letters;
}

/// Whether that many letters, each added, dropped, changed or swapped with the next, are enough.
bool is_within(std::size_t slips, std::u32string_view a, std::u32string_view b) {
  const auto common = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  a = {common.first, a.end()};
  b = {common.second, b.end()};
  if (a.empty() || b.empty()) return a.size() + b.size() <= slips;
  if (slips-- == 0) return false;
  const bool is_swap = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(slips, a.substr(1), b) || is_within(slips, a, b.substr(1)) ||
         is_within(slips, a.substr(1), b.substr(1)) ||
         (is_swap && is_within(slips, a.substr(2), b.substr(2)));
}

/// Lower is nearer.
std::size_t distance(std::u32string_view typed, std::u32string_view name) {
  const auto [shorter, longer] =
      typed.size() < name.size() ? std::pair(typed, name) : std::pair(name, typed);
  // A short word is two slips from too many others.
  const std::size_t allowed = std::min({kMostSlips, longer.size() / 3, shorter.size()});
  for (std::size_t slips = 0; slips <= allowed; ++slips) {
    if (is_within(slips, typed, name)) return slips;
  }
  if (shorter.size() < kShortestPart || longer.find(shorter) == std::u32string_view::npos) {
    return kFar;
  }
  return kMostSlips + longer.size() - shorter.size();
}

}  // namespace

std::vector<std::string> nearest_names(std::string_view typed,
                                       const std::vector<std::string>& names) {
  const std::u32string whole = letters_of(typed);
  const std::u32string first = letters_of(typed.substr(0, typed.find('/')));
  std::vector<std::pair<std::size_t, std::string_view>> found;
  for (const std::string& name : names) {
    const std::u32string letters = letters_of(name);
    // At the same distance, a name for the whole path comes first.
    const std::size_t rank =
        std::min(2 * distance(whole, letters), 2 * distance(first, letters) + 1);
    if (rank < 2 * kFar) found.emplace_back(rank, name);
  }
  std::sort(found.begin(), found.end());
  std::vector<std::string> nearest;
  nearest.reserve(found.size());
  for (const auto& entry : found) nearest.emplace_back(entry.second);
  return nearest;
}

}  // namespace shorty
