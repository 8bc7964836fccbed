#include "shorty/service/links/link_json.h"

#include "shorty/base/json/json_fields.h"

namespace shorty {
namespace {

std::optional<UnixMs> read_instant(JsonFields& fields, std::string_view name) {
  return parse_date_time(fields.string(name).value_or(""), Zone::utc);
}

/// In a request, null clears a field.
template <typename Value>
std::optional<Value> or_cleared(const JsonFields& fields, std::string_view name,
                                std::optional<Value> value) {
  return fields.is_null(name) ? Value() : value;
}

Change<TimeInput> read_time_change(JsonFields& fields, std::string_view name) {
  if (fields.string_or_number(name) == "never" || fields.is_null(name)) {
    return std::optional<TimeInput>();
  }
  const auto time = fields.time(name);
  return time ? Change<TimeInput>(time) : std::nullopt;
}

void write_time_change(JsonWriter& json, std::string_view name, const Change<TimeInput>& change) {
  if (change) json.string_or_null(name, *change ? format_time(**change) : "");
}

std::string share_json(const LinkStats::Share& share) {
  return JsonWriter().string("name", share.name).integer("visits", share.visits).finish();
}

std::vector<LinkStats::Share> read_shares(const std::vector<Json>& array) {
  std::vector<LinkStats::Share> shares;
  for (const Json& element : array) {
    JsonFields fields(element);
    shares.push_back({fields.string("name").value_or(""), fields.integer("visits").value_or(0)});
  }
  return shares;
}

}  // namespace

JsonWriter& write_link(JsonWriter& json, const LinkView& link) {
  return json.string("key", link.key)
      .string("shortURL", link.short_url)
      .string("longURL", link.target)
      .string("id", std::to_string(link.id))
      .string("userId", link.user)
      .string_or_null("alias", link.alias)
      .strings("otherKeys", link.other_keys)
      .string_or_null("title", link.title)
      .strings("tags", link.tags)
      .time("creationTime", link.created_at)
      .time("expirationTime", link.expires_at)
      .time("startTime", link.starts_at)
      .integer("maxVisits", link.max_visits)
      .integer("redirectStatus", link.redirect_status)
      .boolean("forwardQuery", link.forward_query)
      .boolean("forwardPath", link.forward_path)
      .boolean("hasPassword", link.has_password)
      .boolean("disabled", link.disabled)
      .integer("visits", link.visits);
}

std::string to_json(const LinkView& link) {
  JsonWriter json;
  return write_link(json, link).finish();
}

LinkView read_link(const Json& json) {
  JsonFields fields(json);
  LinkView link;
  link.key = fields.string("key").value_or("");
  link.short_url = fields.string("shortURL").value_or("");
  link.target = fields.string("longURL").value_or("");
  if (link.key.empty() || link.target.empty()) fail(ErrorCode::invalid, "expected a link");
  link.id = fields.integer("id").value_or(0);
  link.user = fields.string("userId").value_or("");
  link.alias = fields.string("alias").value_or("");
  link.other_keys = fields.strings("otherKeys").value_or(link.other_keys);
  link.title = fields.string("title").value_or("");
  link.tags = fields.strings("tags").value_or(link.tags);
  link.created_at = read_instant(fields, "creationTime").value_or(0);
  link.expires_at = read_instant(fields, "expirationTime");
  link.starts_at = read_instant(fields, "startTime");
  link.max_visits = fields.integer("maxVisits");
  link.redirect_status = accept_redirect_status(fields.integer("redirectStatus").value_or(302));
  link.forward_query = fields.boolean("forwardQuery").value_or(false);
  link.forward_path = fields.boolean("forwardPath").value_or(false);
  link.has_password = fields.boolean("hasPassword").value_or(false);
  link.disabled = fields.boolean("disabled").value_or(false);
  link.visits = fields.integer("visits").value_or(0);
  return link;
}

std::string to_json(const LinkInput& input) {
  JsonWriter json;
  if (input.url) json.string("longURL", *input.url);
  if (input.alias) json.string("alias", *input.alias);
  if (input.user) json.string("userId", *input.user);
  if (input.title) json.string("title", *input.title);
  if (input.tags) json.strings("tags", *input.tags);
  write_time_change(json, "expirationTime", input.expires);
  write_time_change(json, "startTime", input.starts);
  if (input.max_visits) json.integer("maxVisits", *input.max_visits);
  if (input.redirect_status) json.integer("redirectStatus", input.redirect_status);
  if (input.forward_query) json.boolean("forwardQuery", *input.forward_query);
  if (input.forward_path) json.boolean("forwardPath", *input.forward_path);
  if (input.disabled) json.boolean("disabled", *input.disabled);
  if (input.password) json.string("password", *input.password);
  if (input.reuse) json.boolean("reuse", true);
  return json.finish();
}

LinkInput read_link_input(const Json& json) {
  JsonFields fields(json);
  LinkInput input;
  input.url = fields.string("longURL");
  input.alias = fields.string("alias");
  input.user = fields.string_or_number("userId");
  input.title = or_cleared(fields, "title", fields.string("title"));
  input.tags = or_cleared(fields, "tags", fields.strings("tags"));
  input.expires = read_time_change(fields, "expirationTime");
  input.starts = read_time_change(fields, "startTime");
  if (const auto limit = fields.integer("maxVisits"); limit || fields.is_null("maxVisits")) {
    input.max_visits = limit;
  }
  input.redirect_status = fields.integer("redirectStatus");
  input.forward_query = fields.boolean("forwardQuery");
  input.forward_path = fields.boolean("forwardPath");
  input.disabled = fields.boolean("disabled");
  input.password = or_cleared(fields, "password", fields.string("password"));
  input.reuse = fields.boolean("reuse").value_or(false);
  fields.refuse_others();
  return input;
}

std::string to_json(const LinkPage& page) {
  return JsonWriter()
      .array("links", page.links, [](const LinkView& link) { return to_json(link); })
      .string_or_null("nextCursor", page.next_cursor)
      .finish();
}

LinkPage read_link_page(const Json& json) {
  JsonFields fields(json);
  LinkPage page;
  for (const Json& link : fields.array("links")) page.links.push_back(read_link(link));
  page.next_cursor = fields.string("nextCursor").value_or("");
  return page;
}

std::string to_json(const LinkStats& stats) {
  const auto day_json = [](const LinkStats::Day& day) {
    return JsonWriter()
        .string("date", format_date(day.start))
        .integer("visits", day.visits)
        .integer("bots", day.bots)
        .finish();
  };
  return JsonWriter()
      .string("key", stats.key)
      .integer("visits", stats.totals.visits)
      .integer("bots", stats.totals.bots)
      .array("days", stats.days, day_json)
      .array("referrers", stats.referrers, share_json)
      .array("browsers", stats.browsers, share_json)
      .array("systems", stats.systems, share_json)
      .finish();
}

LinkStats read_link_stats(const Json& json) {
  JsonFields fields(json);
  LinkStats stats;
  stats.key = fields.string("key").value_or("");
  stats.totals = {fields.integer("visits").value_or(0), fields.integer("bots").value_or(0)};
  for (const Json& element : fields.array("days")) {
    JsonFields day(element);
    stats.days.push_back({read_instant(day, "date").value_or(0), day.integer("visits").value_or(0),
                          day.integer("bots").value_or(0)});
  }
  stats.referrers = read_shares(fields.array("referrers"));
  stats.browsers = read_shares(fields.array("browsers"));
  stats.systems = read_shares(fields.array("systems"));
  return stats;
}

std::string to_json(const Resolution& resolution) {
  return JsonWriter()
      .string("key", resolution.key)
      .string("shortURL", resolution.short_url)
      .string("longURL", resolution.target)
      .finish();
}

Resolution read_resolution(const Json& json) {
  const LinkView link = read_link(json);
  return {link.key, link.short_url, link.target};
}

}  // namespace shorty
