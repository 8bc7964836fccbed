#include "shorty/ids/decoding/scanner.h"

#include <algorithm>
#include <array>
#include <vector>

#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/decoding/clock_readings.h"
#include "shorty/ids/decoding/runs.h"
#include "shorty/ids/decoding/site_urls.h"
#include "shorty/ids/decoding/surroundings.h"
#include "shorty/ids/schemes/type_id.h"

// The *words* of a run are what lies between its hyphens and underscores. Most IDs are a word; a
// few kinds span several.

namespace shorty {
namespace {

using Label = Surroundings::Label;
using Proof = Spelling::Proof;

/// But for shortcodes, and numbers in a layout that the user names.
constexpr std::size_t kShortestWord = 13;
constexpr std::size_t kLongestWord = 32;
constexpr std::size_t kUuidLength = 36;
/// Every common layout has given numbers this long since its first month.
constexpr std::size_t kUsualDigits = 17;

constexpr bool is_joint(char c) { return c == '-' || c == '_'; }

/// How much of `run` ends an escape: `\n`, `\u003c`, `%2F`, or a terminal's colour.
std::size_t escape_length(char before, std::string_view run) {
  if (before == '\\') return run.starts_with('u') ? 5 : contains("nrt", run.front()) ? 1 : 0;
  if (before == '%') return is_hex(run.substr(0, 2)) ? 2 : 0;
  if (before != '[' && before != ';') return 0;
  const std::size_t digits = run.substr(0, 4).find_first_not_of("0123456789");
  return digits >= 1 && digits <= 3 && run[digits] == 'm' ? digits + 1 : 0;
}

class Scanner {
 public:
  Scanner(std::string_view text, const IdDecoder& decoder, UnixMs now,
          const std::function<void(const FoundId&)>& sink)
      : text_(text),
        decoder_(decoder),
        now_(now),
        sink_(sink),
        shortest_word_(decoder.knows_its_numbers() ? kShortestId : kShortestWord) {
    for (const Layout& layout : all_layouts()) {
      if (layout.spelling.alphabet != nullptr)
        spelled_by_length_.at(layout.spelling.length).push_back(&layout);
    }
  }

  void scan(std::size_t start) const {
    for (std::string_view run = next_run(text_, start); !run.empty();
         run = next_run(text_, start)) {
      start = static_cast<std::size_t>(run.data() - text_.data());
      scan_run(run, start == 0 ? '\n' : text_[start - 1]);
      start += run.size();
    }
  }

 private:
  void scan_run(std::string_view run, char before) const {
    if (before == '/' && run.size() < kShortestWord && find_shortcode(run)) return;
    if (run.size() < shortest_word_) return;
    run.remove_prefix(escape_length(before, run));
    if (find_spelled(run)) return;
    std::size_t hyphen = 0;
    std::size_t underscore = 0;
    for (std::size_t at = 0; at + shortest_word_ <= run.size(); ++at) {
      const std::string_view rest = run.substr(at);
      // Each of the two searches is made again only once its find has been passed.
      if (hyphen <= at) hyphen = run.find('-', at);
      if (underscore <= at) underscore = run.find('_', at);
      const std::string_view word = rest.substr(0, std::min(hyphen, underscore) - at);
      if (word.size() == 8 && find_uuid(rest)) {
        at += kUuidLength;
        continue;
      }
      if (word.size() >= shortest_word_ && word.size() <= kLongestWord &&
          !find_numeric(word, rest) && !find_type_id(run, at, word) && word.size() != run.size()) {
        find_spelled(word);
      }
      at += word.size();
    }
  }

  bool report(std::string_view word, RawId&& id) const {
    sink_({word, std::move(id)});
    return true;
  }

  bool find_uuid(std::string_view rest) const {
    if (rest.size() < kUuidLength || rest[13] != '-' ||
        (rest.size() > kUuidLength && !is_joint(rest[kUuidLength])))
      return false;
    const std::string_view word = rest.substr(0, kUuidLength);
    std::optional<RawId> id = read_uuid(word);
    if (!id) return false;
    const int version = uuid_version(id->value.low);
    const bool is_too_late = version == 7 && id->value.low >> 80U > kLatestTime;
    if (version >= 1 && version <= 8 && !is_too_late) report(word, std::move(*id));
    return true;
  }

  /// Without hyphens, a UUID looks like a hash, so only its time can speak for it.
  bool find_wide(std::string_view word) const {
    if (word[12] != '7' && !is_digits(word)) return false;
    std::optional<RawId> id = read_numeric_id(word);
    return id &&
           (id->shape == IdShape::sharded ||
            (id->shape == IdShape::uuid && uuid_version(id->value.low) == 7)) &&
           is_plausible(*id, decoder_.layout_for(*id, now_), now_) &&
           Surroundings(text_, word).label() != Label::other && report(word, std::move(*id));
  }

  bool find_numeric(std::string_view word, std::string_view rest) const {
    if (word.size() == kLongestWord) return find_wide(word);
    if (!is_digit(word.front()) || word.front() == '0') return false;
    if (word.size() < kUsualDigits && !decoder_.knows_its_numbers()) return false;
    // JavaScript's BigInt and Java's long.
    const auto number =
        parse_unsigned(word.substr(0, word.size() - (contains("nL", word.back()) ? 1 : 0)));
    if (!number) return false;
    const Surroundings around(text_, word);
    RawId id{.value = {*number}, .hint = around.hint()};
    // Instagram's MEDIA_USER, unless it is more likely two IDs or a numbered part.
    if (const std::string_view user = rest.substr(std::min(word.size() + 1, rest.size()));
        id.hint.layout == nullptr && user.size() >= 6 && user.size() <= 12 &&
        rest[word.size()] == '_' && is_digits(user)) {
      id.user = user;
      id.hint = {.layout = find_layout("instagram"), .is_guess = true};
      word = rest;
    }
    return !around.is_quantity() && is_likely_id(id, word.size(), around.label()) &&
           report(word, std::move(id));
  }

  [[nodiscard]] bool is_likely_id(const RawId& id, std::size_t digits, Label label) const {
    const Layout& layout = decoder_.layout_for(id, now_);
    if (layout.shape != IdShape::number || label == Label::other || label == Label::random_id)
      return false;
    const bool is_called_id =
        label == Label::id || (id.hint.layout != nullptr && !id.hint.is_guess);
    const auto number = static_cast<std::uint64_t>(id.value.low);
    if (!is_called_id) {
      if (digits < kUsualDigits || number % 1'000'000'000 == 0) return false;
      // Nanoseconds cover years of Snowflake IDs, most of which have the sequence number 0.
      const bool has_first_sequence = digits == 19 && number % 4096 == 0 && number % 1000 != 0;
      if (!has_first_sequence && as_clock_reading(number, now_)) return false;
    }
    if (decoder_.tries_all()) return !decoder_.layouts_that_fit(id, now_).empty();
    if (is_plausible(id, layout, now_)) return true;
    if (!is_called_id || digits < kUsualDigits) return false;
    // It will be shown with a warning that names the layouts that fit.
    return can_take_apart(id, layout) &&
           (decoder_.named_layout() != nullptr || !decoder_.layouts_that_fit(id, now_).empty());
  }

  bool find_type_id(std::string_view run, std::size_t at, std::string_view word) const {
    if (word.size() != kUlidLength) return false;
    std::size_t start = at;
    if (at > 0 && run[at - 1] == '_') {
      const std::size_t earliest = at - std::min(at, kMaxTypePrefixLength + 1);
      while (start > earliest &&
             (run[start - 1] == '_' || (run[start - 1] >= 'a' && run[start - 1] <= 'z')))
        --start;
      // The prefix is made of whole words.
      while (start < at && (run[start] == '_' || (start > 0 && !is_joint(run[start - 1])))) ++start;
    }
    word = run.substr(start, at + word.size() - start);
    const Layout& layout = *find_layout("typeid");
    auto id = read_spelled_id(word, layout);
    return id && uuid_version(id->value.low) == 7 && is_plausible(*id, layout, now_) &&
           report(word, std::move(*id));
  }

  bool find_shortcode(std::string_view run) const {
    const Surroundings around(text_, run);
    if (!leads_to_shortcode(around.before())) return false;
    const LayoutHint hint = around.hint();
    if (hint.layout == nullptr || hint.layout->spelling.proof != Proof::plausible_time_and_site)
      return false;
    auto id = read_spelled_id(run, *hint.layout, true);
    if (!id) return false;
    id->hint = hint;
    return report(run, std::move(*id));
  }

  bool find_spelled(std::string_view word) const {
    if (word.size() > kLongestWord || spelled_by_length_.at(word.size()).empty()) return false;
    for (const Layout* layout : spelled_by_length_.at(word.size())) {
      const Spelling& spelling = layout->spelling;
      if (spelling.takes_prefix || spelling.proof == Proof::plausible_time_and_site) continue;
      auto id = read_spelled_id(word, *layout);
      if (!id || !is_plausible(*id, decoder_.layout_for(*id, now_), now_) ||
          !is_likely_spelled(word, *id))
        continue;
      return find_type_id(word, 0, word) || report(word, std::move(*id));
    }
    return false;
  }

  [[nodiscard]] bool is_likely_spelled(std::string_view word, const RawId& id) const {
    const Spelling& spelling = id.spelled_as->spelling;
    const Surroundings around(text_, word);
    const Label label = around.label();
    if (label == Label::other || !looks_generated(word) || around.is_in_encoded_data())
      return false;
    if (is_digits(word)) return label == Label::id && spelling.alphabet == &kHexDigits;
    if (spelling.alphabet == &kHexDigits) return true;
    if (is_hex(word.substr(word.starts_with("0x") ? 2 : 0))) return false;
    return spelling.proof == Proof::nothing || label == Label::id || format_id(id) == word;
  }

  const std::string_view text_;
  const IdDecoder& decoder_;
  const UnixMs now_;
  const std::function<void(const FoundId&)>& sink_;
  const std::size_t shortest_word_;
  std::array<std::vector<const Layout*>, kLongestWord + 1> spelled_by_length_;
};

}  // namespace

void scan_for_ids(std::string_view text, std::size_t start, const IdDecoder& decoder, UnixMs now,
                  const std::function<void(const FoundId&)>& sink) {
  Scanner(text, decoder, now, sink).scan(start);
}

}  // namespace shorty
