#include "shorty/ids/decoding/pasted_id.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/decoding/pasted_text.h"
#include "shorty/ids/decoding/scanner.h"
#include "shorty/ids/decoding/surroundings.h"

namespace shorty {
namespace {

/// Instagram's `MEDIA_USER`.
std::optional<RawId> read_media_and_user(std::string_view text) {
  const std::string_view media = take_until(text, '_');
  if (media.size() < 15 || !is_digits(media) || !is_digits(text) || text.size() > 20)
    return std::nullopt;
  const auto number = parse_unsigned(media);
  if (!number) return std::nullopt;
  return RawId{.value = {*number}, .user = std::string(text), .hint = {find_layout("instagram")}};
}

/// Every way in which `text` spells an ID.
std::vector<RawId> spellings_of(std::string_view text) {
  std::vector<RawId> ids;
  for (const Layout& layout : all_layouts()) {
    if (auto id = read_spelled_id(text, layout)) ids.push_back(std::move(*id));
  }
  // A ULID in lower case is also a TypeID with no prefix, and of the same time, if it holds one.
  const auto is_type_id = [](const RawId& id) { return id.spelled_as->spelling.takes_prefix; };
  if (ids.size() > 1 && std::any_of(ids.begin(), ids.end(), is_type_id)) {
    std::erase_if(
        ids, [&](const RawId& id) { return is_type_id(id) != (uuid_version(id.value.low) == 7); });
  }
  return ids;
}

/// As in `tsid (2051-01-02) or tid (2024-03-04)`.
std::string describe_readings(const std::vector<RawId>& ids) {
  std::vector<std::string> readings;
  readings.reserve(ids.size());
  for (const RawId& id : ids) {
    const UnixMs time = time_of(id, *id.spelled_as).value_or(0);
    readings.push_back(fmt::format("{} ({})", id.spelled_as->name,
                                   time > kLatestTime ? "after the year 9999" : format_date(time)));
  }
  return join(readings, " or ");
}

/// The spelling that its shape or its time speaks for, if there is one.
std::optional<RawId> choose_spelling(std::string_view text, UnixMs now) {
  std::vector<RawId> ids = spellings_of(text);
  const bool is_alone =
      ids.size() == 1 && !is_digits(text) && (looks_generated(text) || is_hex(text));
  std::erase_if(ids, [&](const RawId& id) {
    const Spelling& spelling = id.spelled_as->spelling;
    if (spelling.proof == Spelling::Proof::nothing && (is_alone || !id.prefix.empty()))
      return false;
    return !is_plausible(id, *id.spelled_as, now) ||
           (spelling.proof != Spelling::Proof::nothing && !looks_generated(text));
  });
  if (ids.size() > 1) {
    fail(ErrorCode::invalid, "{} could be {}; choose with --layout", quote(text),
         describe_readings(ids));
  }
  return ids.empty() ? std::nullopt : std::optional(ids.front());
}

std::optional<RawId> read_bare(const UnwrappedId& pasted, const IdDecoder& decoder, UnixMs now) {
  const std::string_view text = pasted.text;
  const Layout* named =
      decoder.named_layout() != nullptr ? find_layout(decoder.named_layout()->name) : nullptr;
  if (named != nullptr && named->shape == IdShape::spelled) {
    if (auto id = read_spelled_id(text, *named)) return id;
  }
  if (auto id = read_numeric_id(text)) return id;
  if (auto id = read_media_and_user(text)) return id;
  if (pasted.hint.layout != nullptr && pasted.is_shortcode)
    return read_spelled_id(text, *pasted.hint.layout, true);
  if (named != nullptr) {
    // Shortcodes were shorter in the first years.
    const bool may_be_short =
        named->spelling.proof == Spelling::Proof::plausible_time_and_site && looks_generated(text);
    if (auto id = read_spelled_id(text, *named, may_be_short)) return id;
  }
  std::optional<RawId> id = choose_spelling(text, now);
  // On any other page, such a key is that site's own.
  if (id && pasted.is_from_url &&
      id->spelled_as->spelling.proof == Spelling::Proof::plausible_time_and_site)
    id.reset();
  return id;
}

std::optional<RawId> only_id_in(std::string_view text, const IdDecoder& decoder, UnixMs now) {
  constexpr std::size_t kMostNamed = 3;
  std::optional<RawId> first;
  std::vector<std::string> names;
  scan_for_ids(text, 0, decoder, now, [&](const FoundId& found) {
    if (!first) first = found.id;
    const std::string name = format_id(found.id);
    if (names.size() <= kMostNamed && std::find(names.begin(), names.end(), name) == names.end())
      names.push_back(name);
  });
  if (names.size() <= 1) return first;
  if (names.size() > kMostNamed) names.back() = "and more";
  fail(ErrorCode::invalid,
       "the text is not an ID, but holds several: {}; give one, or decode each with --scan",
       join(names, ", "));
}

}  // namespace

RawId parse_id(std::string_view text, const IdDecoder& decoder, UnixMs now,
               std::string_view field) {
  if (const auto number = parse_unsigned(text);
      number && text.size() != kShardedDigits && decoder.named_layout() == nullptr)
    return {.value = {*number}};
  const UnwrappedId pasted = unwrap_id(text, field);
  if (pasted.is_from_prose) {
    if (auto id = only_id_in(pasted.source, decoder, now)) return *id;
  }
  if (auto id = read_bare(pasted, decoder, now)) {
    if (id->hint.layout == nullptr) id->hint = pasted.hint;
    return *id;
  }
  refuse_bad_number(pasted.text);
  if (auto id = only_id_in(pasted.source, decoder, now)) return *id;
  if (const auto ids = spellings_of(pasted.text); !ids.empty() && !pasted.is_from_url) {
    fail(ErrorCode::invalid,
         "{} is not an ID by the look of it; to read it as {}, give that --layout",
         quote(pasted.text), describe_readings(ids));
  }
  fail(ErrorCode::invalid,
       "{} is not an ID: it is not a whole number or a known format, and holds none",
       quote(contains(text, '"') ? pasted.text : text));
}

}  // namespace shorty
