#include "shorty/transfer/formats/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "shorty/base/text/escape.h"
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
     "hash path shortpath source from"},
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
     "visits visitssummarynonbots visitssummarytotal visitcount visitscount totalvisits clicks "
     "totalclicks clickcount hits engagements totalengagements userclicks views"},
    {Field::bots, "bots visitssummarybots"},
    {Field::max_visits, "maxvisits visitlimit maxclicks clicklimit"},
    {Field::redirect_status,
     "redirectstatus redirecttype redirectcode statuscode httpcode httpstatus actioncode code "
     "type"},
    {Field::forward_query, "forwardquery"},
    {Field::forward_path, "forwardpath"},
    {Field::status, "status linkstatus state visibility"},
    {Field::redirect_rules, "hasredirectrules"},
    {Field::is_pattern, "regex isregex"},
    {Field::id, "id"},
    {Field::generated_key, "generatedkey"},
    {Field::other_keys, "otherkeys"},
    {Field::password_hash, "passwordhash"},
    {Field::spare, "visitssummarytotal"},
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

/// Gives each column its meaning.
class ColumnMatch {
 public:
  ColumnMatch(Columns& columns, std::vector<std::string> plain, std::vector<ColumnSample> samples)
      : columns_(columns), plain_(std::move(plain)), samples_(std::move(samples)) {
    samples_.resize(plain_.size());
  }

  /// A number is a poor name for an owner, as in Kutt's list for admins.
  void prefer_named_owner() {
    const std::size_t number = place_of("userid");
    const std::size_t name =
        std::min({place_of("email"), place_of("useremail"), place_of("username")});
    if (number == kNoRank || name == kNoRank || !samples_[number].all(is_digits)) return;
    columns_.fields[number] = Field::spare;
    columns_.fields[name] = Field::owner;
  }

  void choose(const Synonyms& synonyms) {
    std::size_t best = kNoRank;
    std::size_t best_rank = kNoRank;
    std::size_t doubted = kNoRank;
    for (std::size_t i = 0; i < plain_.size(); ++i) {
      std::size_t place =
          columns_.fields[i] == Field::unknown ? rank(synonyms, plain_[i]) : kNoRank;
      if (place == kNoRank || !may_be(synonyms.field, i)) continue;
      if (synonyms.field >= Field::password) columns_.fields[i] = synonyms.field;
      if (synonyms.field == Field::target && samples_[i].holds_no_urls()) {
        if (place < best_rank) doubted = i;
        place += 2 * kLastResort;
      }
      if (place >= best_rank) continue;
      best = i;
      best_rank = place;
    }
    if (best == kNoRank) return;
    columns_.fields[best] = synonyms.field;
    if (synonyms.field != Field::target) return;
    target_ = best;
    if (doubted != kNoRank && doubted != best) {
      doubt("the column {} holds no URLs, so the targets are taken from {}", doubted, best);
    }
  }

  /// `link` beside `url` does not say which of the two is short.
  void compare_short_urls_with_targets() {
    const auto& fields = columns_.fields;
    const auto other = static_cast<std::size_t>(
        std::find(fields.begin(), fields.end(), Field::short_url) - fields.begin());
    if (target_ == kNoRank || other == fields.size() ||
        !samples_[target_].is_plainly_shorter_than(samples_[other])) {
      return;
    }
    if (!is_one_of(plain_[other], "link url") || !is_one_of(plain_[target_], "link url")) {
      return doubt(
          "the column {} looks like short URLs and {} like targets; if so, swap their names",
          target_, other);
    }
    std::swap(columns_.fields[other], columns_.fields[target_]);
    doubt("the column {} is taken for the short URLs, and {} for the targets", target_, other);
  }

 private:
  [[nodiscard]] std::size_t place_of(std::string_view name) const {
    const auto found = std::find(plain_.begin(), plain_.end(), name);
    return found == plain_.end() ? kNoRank : static_cast<std::size_t>(found - plain_.begin());
  }

  [[nodiscard]] bool may_be(Field field, std::size_t column) const {
    const std::string& name = plain_[column];
    const ColumnSample& sample = samples_[column];
    if (field == Field::redirect_status) {
      return !is_one_of(name, "code type") || sample.most(is_redirect_code);
    }
    if (field == Field::short_url) return !sample.holds_labels();
    if (field != Field::key || columns_.from_shorty) return true;
    if (name == "code") return !sample.most(is_redirect_code);
    // `Source` is a key beside `Target`, but a campaign's source beside `URL`.
    return !is_one_of(name, "source from") || sample.all(is_path) ||
           (target_ != kNoRank && is_one_of(plain_[target_], "target destination dest to"));
  }

  void doubt(fmt::format_string<std::string, std::string> text, std::size_t first,
             std::size_t second) {
    columns_.doubts.push_back(
        fmt::format(text, quote(columns_.names[first]), quote(columns_.names[second])));
  }

  Columns& columns_;
  const std::vector<std::string> plain_;
  std::vector<ColumnSample> samples_;
  std::size_t target_ = kNoRank;
};

FieldSet fields_given_by(const Columns& columns) {
  constexpr auto kFieldsOfLinks =
      std::to_array<Synonyms>({{Field::target, "longURL"},
                               {Field::title, "title"},
                               {Field::tags, "tags"},
                               {Field::expires, "expirationTime"},
                               {Field::expires_utc, "expirationTime"},
                               {Field::starts, "startTime"},
                               {Field::max_visits, "maxVisits"},
                               {Field::redirect_status, "redirectStatus"},
                               {Field::forward_query, "forwardQuery"},
                               {Field::forward_path, "forwardPath"},
                               {Field::password_hash, "passwordHash"},
                               {Field::disabled, "disabled"},
                               {Field::banned, "disabled"},
                               {Field::enabled, "disabled"}});
  FieldSet given;
  for (const auto& [field, name] : kFieldsOfLinks) {
    if (columns.has(field)) given.add(name);
  }
  if (columns.from_golink) given.add("template forwardPath forwardQuery");
  if (columns.from_shlink && columns.has(Field::forward_query)) given.add("replaceQuery");
  for (std::size_t i = 0; columns.from_shorty && i < columns.names.size(); ++i) {
    const LinkField* field = find_link_field(columns.names[i]);
    if (columns.fields[i] == Field::unknown && field != nullptr && field->is(LinkField::in_jsonl)) {
      given.add(field->name);
    }
  }
  return given;
}

}  // namespace

void FieldSet::add(std::string_view names) {
  while (!names.empty()) bits_.set(place_of(link_field(take_until(names, ' '))));
}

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

Columns match_columns(std::vector<std::string> names, const std::vector<ColumnSample>& samples) {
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
  columns.from_shlink = std::count(columns.names.begin(), columns.names.end(), "shortCode") > 0 &&
                        std::count(columns.names.begin(), columns.names.end(), "longUrl") > 0;

  ColumnMatch match(columns, std::move(plain), samples);
  if (!columns.from_shorty) match.prefer_named_owner();
  for (const Synonyms& synonyms : kSynonyms) {
    if (synonyms.field == Field::id && !columns.from_shorty) continue;
    if (!columns.has(synonyms.field) || synonyms.field == Field::spare) match.choose(synonyms);
  }
  if (!columns.from_shorty && !columns.from_shlink) match.compare_short_urls_with_targets();
  columns.given = fields_given_by(columns);
  return columns;
}

}  // namespace shorty
