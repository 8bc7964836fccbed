#include <array>

#include "shorty/base/json/json_fields.h"
#include "shorty/base/text/escape.h"
#include "shorty/http/api/shlink/shlink_replies.h"
#include "shorty/http/api/shlink/shlink_requests.h"
#include "shorty/http/api/shlink/shlink_routes.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/links/rules/shlink_rules.h"
#include "shorty/service/links/link_pages.h"

namespace shorty {
namespace {

/// Scripts ask for all at once, and a page is built whole in memory.
constexpr std::int64_t kMostShortUrlsOnPage = 50'000;

/// In the order of LinkSieve::Order.
constexpr auto kShortUrlOrders = std::to_array<std::string_view>(
    {"dateCreated", "shortCode", "longUrl", "title", "visits", "nonBotVisits"});

std::string short_url_json(const Link& link) {
  JsonWriter meta;
  meta.string_or_null("validSince", shlink_time(link.starts_at))
      .string_or_null("validUntil", shlink_time(link.expires_at))
      .integer("maxVisits", link.max_visits);
  return JsonWriter()
      .string("shortCode", link.key())
      .string("shortUrl", link.short_url)
      .string("longUrl", link.target)
      .string("dateCreated", shlink_time(link.created_at))
      .raw("visitsSummary", visits_summary({link.visits, link.bots}))
      .strings("tags", link.tags)
      .raw("meta", meta.finish())
      .string_or_null("domain", link.domain)
      .string_or_null("title", link.title)
      .boolean("crawlable", true)
      .boolean("forwardQuery", link.forward_query)
      .boolean("hasRedirectRules", !link.rules.empty())
      .finish();
}

TagCondition tag_condition(const Parameters& query, const std::string& name) {
  const std::string mode = query.get(name + "Mode").value_or("any");
  if (mode != "any" && mode != "all") {
    throw Error(ErrorCode::invalid,
                fmt::format("{}Mode must be any or all, not {}", name, quote(mode)), name + "Mode");
  }
  return {query.all(name + "[]"), mode == "all"};
}

void list_short_urls(const Call& call, Response& response) {
  const Parameters query = call.query();
  const auto text = [&](std::string_view name) { return query.get(name).value_or(""); };
  Session session = call.session();
  LinkSieve sieve{
      .wanted = tag_condition(query, "tags"),
      .unwanted = tag_condition(query, "excludeTags"),
      .created_from = read_shlink_time("startDate", text("startDate")).value_or(INT64_MIN),
      .without_used_up = text("excludeMaxVisitsReached") == "true"};
  // Clients know times only to the second.
  if (const auto end = read_shlink_time("endDate", text("endDate")))
    sieve.created_until = *end - *end % kSecondMs + kSecondMs - 1;
  if (text("excludePastValidUntil") == "true") sieve.unexpired_at = session.now();
  if (const auto order = shlink_order(query, kShortUrlOrders)) {
    sieve.order = static_cast<LinkSieve::Order>(order->field);
    sieve.descending = order->descending;
  }
  const ShlinkPaging paging(query, 10, kMostShortUrlsOnPage);
  const NumberedPage<Link> page = perform(
      session, PageOfLinks{text("searchTerm"), text("apiKeyName"),
                           known_shlink_domain(call, text("domain")), sieve, paging.span()});
  std::vector<std::string> items;
  items.reserve(page.items.size());
  for (const Link& link : page.items) items.push_back(short_url_json(link));
  send_json(response, 200, paging.json("shortUrls", items, page.total));
}

/// The fields that a create and an edit share, but for the title and forwarding. Apps send back
/// what they were given, so a time that differs from `old`'s by less than a second is no change.
LinkInput edition_in(JsonFields& body, const Link& old) {
  LinkInput input;
  if (const auto url = body.string("longUrl")) input.set("longURL", *url);
  if (const auto tags = body.strings("tags"); tags && *tags != old.tags) input.set("tags", *tags);
  if (const auto limit = body.integer("maxVisits")) {
    input.set("maxVisits", *limit);
  } else if (old.max_visits && body.is_null("maxVisits")) {
    input.set("maxVisits", {});
  }
  const auto set_time = [&](std::string_view name, std::string_view own_name,
                            std::optional<UnixMs> before) {
    const std::optional<std::string> text = body.string(name);
    if (!text && !body.is_null(name)) return;
    const std::optional<UnixMs> time = read_shlink_time(name, text.value_or(""));
    if (shlink_time(time) != shlink_time(before))
      input.set(own_name, time ? FieldValue(TimeInput{*time}) : FieldValue());
  };
  set_time("validSince", "startTime", old.starts_at);
  set_time("validUntil", "expirationTime", old.expires_at);
  return input;
}

/// Shlink forwards a query unless it is told not to, and lets it replace the target's.
LinkInput& with_forwarding(LinkInput& input, bool forwards) {
  return input.set("forwardQuery", forwards).set("replaceQuery", forwards);
}

void create_short_url(const Call& call, Response& response) {
  const Json json = shlink_body(call);
  JsonFields body(json);
  LinkInput input = edition_in(body, {});
  if (input.find("longURL") == nullptr)
    throw Error(ErrorCode::invalid, "longUrl is missing", "longUrl");
  const std::string domain = known_shlink_domain(call, body.string("domain").value_or(""));
  if (!domain.empty()) input.set("domain", domain);
  const std::string prefix = body.string("pathPrefix").value_or("");
  const std::string slug = body.string_or_number("customSlug").value_or("");
  if (!slug.empty()) {
    input.set("alias", prefix + slug);
  } else if (!prefix.empty()) {
    throw Error(ErrorCode::invalid, "a generated key has no prefix; give a customSlug too",
                "pathPrefix");
  }
  Session session = call.session();
  const bool reuses = body.boolean("findIfExists").value_or(false);
  if (const auto found = reuses ? perform(session, FindFittingLink{input}) : std::nullopt)
    return send_json(response, 200, short_url_json(*found));
  with_forwarding(input, body.boolean("forwardQuery").value_or(true))
      .set("title", clipped_title(body.string("title").value_or("")));
  try {
    send_json(response, 200, short_url_json(session.run(CreateLink{input, reuses})));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::conflict) throw;
    JsonWriter asked;
    asked.string("customSlug", prefix + slug);
    if (!domain.empty()) asked.string("domain", domain);
    throw ShlinkProblem(400, "non-unique-slug", "Invalid custom slug", error.what(), asked);
  }
}

void shorten_in_one_step(const Call& call, Response& response) {
  const Parameters query = call.query();
  LinkInput input;
  with_forwarding(input, true).set("longURL", query.get("longUrl").value_or(""));
  const Link link = call.session().run(CreateLink{input});
  const bool accepts_text = call.received.header("Accept").starts_with("text/plain");
  if (query.get("format").value_or(accepts_text ? "txt" : "json") != "txt")
    return send_json(response, 200, short_url_json(link));
  set_status(response, 200);
  set_body(response, "text/plain; charset=utf-8", link.short_url);
}

void get_short_url(const Call& call, Response& response) {
  send_json(response, 200, short_url_json(shlink_link(call)));
}

void edit_short_url(const Call& call, Response& response) {
  const Link link = shlink_link(call);
  const Json json = shlink_body(call);
  JsonFields body(json);
  LinkInput input = edition_in(body, link);
  if (const auto title = body.string("title"); title || body.is_null("title"))
    input.set("title", clipped_title(title.value_or("")));
  const bool forwards = body.boolean("forwardQuery").value_or(link.forward_query);
  if (forwards != link.forward_query) with_forwarding(input, forwards);
  send_json(response, 200, short_url_json(call.session().run(EditLink{ref_of(link), input})));
}

void delete_short_url(const Call& call, Response& response) {
  call.session().run(DeleteLink{ref_of(shlink_link(call))});
  set_status(response, 204);
}

void send_redirect_rules(const Link& link, Response& response) {
  std::int64_t priority = 0;
  JsonWriter json;
  json.string("defaultLongUrl", link.target)
      .array("redirectRules", link.rules.rules(),
             [&](const Rule& rule) { return shlink_rule_json(rule, ++priority); });
  send_json(response, 200, json.finish());
}

void get_redirect_rules(const Call& call, Response& response) {
  send_redirect_rules(shlink_link(call), response);
}

void set_redirect_rules(const Call& call, Response& response) {
  EditLink edit{ref_of(shlink_link(call))};
  const Json body = shlink_body(call);
  const Json* rules = body.find("redirectRules");
  edit.input.set("rules", read_shlink_rules(rules != nullptr ? *rules : Json()));
  send_redirect_rules(call.session().run(edit), response);
}

}  // namespace

Routes shlink_link_routes() {
  return {
      {"GET", "/api/shlink/rest/v3/short-urls", Access::caller, Lane::read, list_short_urls},
      {"POST", "/api/shlink/rest/v3/short-urls", Access::caller, Lane::write, create_short_url},
      {"GET", "/api/shlink/rest/v3/short-urls/shorten", Access::caller, Lane::write,
       shorten_in_one_step},
      {"GET", "/api/shlink/rest/v3/short-urls/{key}", Access::caller, Lane::read, get_short_url},
      {"PATCH", "/api/shlink/rest/v3/short-urls/{key}", Access::caller, Lane::write,
       edit_short_url},
      {"DELETE", "/api/shlink/rest/v3/short-urls/{key}", Access::caller, Lane::write,
       delete_short_url},
      {"GET", "/api/shlink/rest/v3/short-urls/{key}/redirect-rules", Access::caller, Lane::read,
       get_redirect_rules},
      {"POST", "/api/shlink/rest/v3/short-urls/{key}/redirect-rules", Access::caller, Lane::write,
       set_redirect_rules},
  };
}

}  // namespace shorty
