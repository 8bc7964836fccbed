#include "shorty/transfer/formats/columns.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

struct Synonyms {
  Field field;
  /// As plain_name gives them, the plainest first.
  std::string_view names;
};

constexpr auto kSynonyms = std::to_array<Synonyms>({
    {Field::target,
     "longurl longlink long originalurl originallink destinationurl destinationlink targeturl "
     "targetlink fullurl redirecturl redirectto redirectsto destination target dest original "
     "landingpage url uri href link urls links to website webaddress address"},
    {Field::key,
     "key shortcode keyword slug slashtag shortkey shortid short backhalf urlcode address code "
     "hash source from"},
    {Field::short_url, "shorturl shortlink shortenedurl shortenedlink bitlink tinyurl link url"},
    {Field::custom_key,
     "alias customlink custombitlink custombitlinks customlinks customalias customslug customurl "
     "custombackhalf vanity vanityurl"},
    {Field::domain, "domain shortdomain"},
    {Field::title, "title linktitle pagetitle name description notes note comment comments"},
    {Field::tags, "tags tag labels label categories category"},
    {Field::owner, "userid owner user username createdby creator author ownername owneremail"},
    {Field::created,
     "creationtime createdat created datecreated creationdate createddate createdon createdtime "
     "dateadded added timestamp date"},
    {Field::expires,
     "expirationtime expiresat expires expiry expirytime expirydate expirationdate expiration "
     "expireat expireson expiredat validuntil enddate"},
    {Field::expires_utc, "expirein"},
    {Field::starts, "starttime startsat starts validsince validfrom startdate"},
    {Field::visits,
     "visits visitssummarytotal visitcount visitscount totalvisits clicks totalclicks clickcount "
     "hits engagements totalengagements userclicks views"},
    {Field::bots, "bots"},
    {Field::max_visits, "maxvisits visitlimit maxclicks clicklimit"},
    {Field::redirect_status, "redirectstatus redirecttype redirectcode"},
    {Field::forward_query, "forwardquery"},
    {Field::forward_path, "forwardpath"},
    {Field::status, "status linkstatus state visibility"},
    {Field::redirect_rules, "hasredirectrules"},
    {Field::id, "id"},
    {Field::generated_key, "generatedkey"},
    {Field::other_keys, "otherkeys"},
    {Field::password_hash, "passwordhash"},
    {Field::password, "secretkey secret passcode passphrase protected isprotected"},
    {Field::disabled, "disabled isdisabled inactive paused"},
    {Field::banned,
     "banned isbanned blocked isblocked deleted isdeleted deletedat private isprivate"},
    {Field::enabled, "enabled isenabled active isactive public ispublic published"},
});

constexpr std::size_t kNoRank = std::string_view::npos;
constexpr std::size_t kLastResort = 1000;

std::size_t rank(const Synonyms& synonyms, std::string_view name) {
  const std::size_t place = word_rank(name, synonyms.names);
  if (place != kNoRank) return place;
  if (synonyms.field == Field::password && contains(name, "password")) return kLastResort;
  // Such as `Landing page URL`.
  const bool is_some_url = name.ends_with("url") || name.ends_with("link");
  const bool is_short = contains(name, "short") || contains(name, "custom") ||
                        is_one_of(name, "bitlink tinyurl vanityurl");
  return synonyms.field == Field::target && is_some_url && !is_short ? kLastResort : kNoRank;
}

/// `Source` is a key beside `Target`, but a campaign's source beside `URL`.
bool fits_target(std::string_view name, std::string_view target_name) {
  return !is_one_of(name, "source from") || is_one_of(target_name, "target destination dest to");
}

}  // namespace

std::size_t word_rank(std::string_view word, std::string_view words) {
  for (std::size_t place = 0; !words.empty(); ++place) {
    if (take_until(words, ' ') == word) return place;
  }
  return kNoRank;
}

std::string plain_name(std::string_view name) {
  std::string plain;
  name = name.substr(0, name.find_first_of("([", 1));
  while (!name.empty()) {
    const std::string_view from_here = name;
    const char32_t c = take_code_point(name);
    if (c != kInvalidCodePoint && is_word_character(c)) {
      plain += from_here.substr(0, from_here.size() - name.size());
    }
  }
  return to_lower(plain);
}

bool Columns::has(Field field) const {
  return std::find(fields.begin(), fields.end(), field) != fields.end();
}

std::string_view Columns::name_of(Field field) const {
  const auto found = std::find(fields.begin(), fields.end(), field);
  if (found == fields.end()) return {};
  return names[static_cast<std::size_t>(found - fields.begin())];
}

Columns match_columns(std::vector<std::string> names) {
  std::vector<std::string> plain;
  plain.reserve(names.size());
  for (const std::string& name : names) plain.push_back(plain_name(name));
  const auto has_name = [&](std::string_view name) {
    return std::find(plain.begin(), plain.end(), name) != plain.end();
  };
  Columns columns{std::move(names), std::vector(plain.size(), Field::unknown)};
  columns.from_shorty = has_name("otherkeys") && has_name("key");
  columns.from_golink = has_name("short") && has_name("long");
  columns.from_yourls_table = has_name("keyword") && has_name("url") && has_name("timestamp");

  std::string_view target_name;
  for (const Synonyms& synonyms : kSynonyms) {
    if (synonyms.field == Field::id && !columns.from_shorty) continue;
    std::size_t best = kNoRank;
    std::size_t best_rank = kNoRank;
    for (std::size_t i = 0; i < plain.size(); ++i) {
      const std::size_t place =
          columns.fields[i] == Field::unknown ? rank(synonyms, plain[i]) : kNoRank;
      if (place == kNoRank || !fits_target(plain[i], target_name)) continue;
      if (synonyms.field >= Field::password) columns.fields[i] = synonyms.field;
      if (place >= best_rank) continue;
      best = i;
      best_rank = place;
    }
    if (best == kNoRank) continue;
    columns.fields[best] = synonyms.field;
    if (synonyms.field == Field::target) target_name = plain[best];
  }
  return columns;
}

}  // namespace shorty
