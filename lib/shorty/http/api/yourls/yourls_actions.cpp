#include "shorty/http/api/yourls/yourls_actions.h"

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/http/routing/replies.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/links/keys/alias.h"
#include "shorty/service/links/link_lists.h"
#include "shorty/service/service.h"

// Field names, their order, their types and the messages are those of YOURLS 1.10.

namespace shorty {
namespace {

constexpr std::string_view kApiVersion = "1.10.5";
constexpr std::string_view kDatabaseVersion = "507";
constexpr std::string_view kNotFound = "Error: short URL not found";
constexpr std::string_view kNoSimpleForm = "Need either XML or JSON format for stats";

/// `2026-09-27 01:00:00`, in UTC.
std::string timestamp(UnixMs time) { return format_time(time).substr(0, 19).replace(10, 1, " "); }

YourlsFields link_stats(const Link& link) {
  return YourlsFields()
      .text("shorturl", link.short_url)
      .text("url", link.target)
      .text("title", link.title)
      .text("timestamp", timestamp(link.created_at))
      .text("ip", "")
      .number("clicks", link.visits);
}

YourlsReply shorturl_reply(std::string_view code, std::string_view message) {
  const bool ok = code.empty();
  return {ok ? 200 : 400,
          YourlsFields()
              .text("status", ok ? "success" : "fail")
              .text("code", code)
              .text("message", message)
              .text("errorCode", ok ? "" : "400")
              .text("statusCode", ok ? "200" : "400"),
          ""};
}

YourlsReply shorturl_reply(const Link& link, bool is_new) {
  const std::string bare_url = link.short_url.substr(link.short_url.find("://") + 3);
  YourlsReply reply =
      is_new
          ? shorturl_reply("", link.target + " added to database")
          : shorturl_reply("error:url", fmt::format("{} already exists in database (short URL: {})",
                                                    link.target, bare_url));
  YourlsFields url;
  url.text("keyword", link.key()).text("url", link.target).text("title", link.title);
  url.text("date", timestamp(link.created_at)).text("ip", "");
  if (!is_new) url.number("clicks", link.visits);
  reply.fields.group("url", url).text("title", link.title).text("shorturl", link.short_url);
  reply.simple = link.short_url;
  return reply;
}

class Actions {
 public:
  Actions(Operations& operations, const BaseUrl& base_url, const YourlsParameter& parameter)
      : operations_(operations), base_url_(base_url), parameter_(parameter) {}

  YourlsReply shorturl() {
    const std::string keyword(trim_unicode(parameter_("keyword")));
    const std::string url = parameter_("url");
    // With reuse, two such requests at once get the same link.
    CreateLink request{.reuse = true};
    request.input.set("longURL", url).set("title", clipped_title(parameter_("title")));
    if (!keyword.empty()) request.input.set("alias", keyword);
    if (trim_unicode(url).empty()) {
      return shorturl_reply("error:nourl", "Missing or malformed URL");
    }
    try {
      // Clients pass on the link of a duplicate as if it were new, so it must work for anyone.
      const LinkPage existing = operations_.run(FindOpenLink{url});
      if (!existing.links.empty()) return shorturl_reply(existing.links.front(), false);
      return shorturl_reply(operations_.run(std::move(request)), true);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::unavailable) throw;
      if (error.field() == "title") return shorturl_reply("error:title", error.what());
      if (error.field() != "alias") {
        if (is_own_short_url(url)) return shorturl_reply("error:noloop", "URL is a short URL");
        return shorturl_reply("error:nourl",
                              fmt::format("Missing or malformed URL: {}", error.what()));
      }
      const bool taken = error.code() == ErrorCode::conflict || is_reserved_name(keyword);
      return shorturl_reply(
          "error:keyword",
          taken ? fmt::format("Short URL {} already exists in database or is reserved", keyword)
                : error.what());
    }
  }

  YourlsReply expand() {
    const std::string asked = parameter_("shorturl");
    const auto found = unless_missing([&] { return operations_.run(Resolve{{asked}}); });
    if (!found) {
      const std::string keyword = base_url_.split_pasted(asked).key;
      return {404,
              YourlsFields()
                  .text("keyword", keyword)
                  .text("message", kNotFound)
                  .text("errorCode", "404"),
              "not found"};
    }
    // Only its owner sees a link's title.
    const auto link = link_named(found->short_url);
    return succeed(YourlsFields()
                       .text("keyword", found->key)
                       .text("shorturl", found->short_url)
                       .text("longurl", found->target)
                       .text("title", link ? link->title : "")
                       .text("message", "success")
                       .text("statusCode", "200"),
                   found->target);
  }

  YourlsReply url_stats() {
    const std::string asked(trim_unicode(parameter_("shorturl")));
    auto link = link_named(asked);
    if (!link) {
      const std::string key = base_url_.split_pasted(asked).key;
      link = link_named(key);
    }
    if (!link)
      return {404, YourlsFields().text("statusCode", "404").text("message", kNotFound), ""};
    return succeed(YourlsFields()
                       .text("statusCode", "200")
                       .text("message", "success")
                       .group("link", link_stats(*link)),
                   kNoSimpleForm);
  }

  YourlsReply stats() {
    const std::string filter = parameter_("filter");
    LinkRanking ranking = LinkRanking::most_visited;
    if (filter == "bottom") ranking = LinkRanking::least_visited;
    if (filter == "last") ranking = LinkRanking::newest;
    if (filter == "rand" || filter == "random") ranking = LinkRanking::random;
    const std::int64_t limit = std::min(number("limit", INT64_MAX), kMostLinksListed);
    const std::int64_t start = number("start", kFurthestStart);
    const auto [links, totals] = operations_.run(RankLinks{ranking, start, limit});
    YourlsFields list;
    for (std::size_t i = 0; i < links.size(); ++i) {
      list.group(fmt::format("link_{}", i + 1), link_stats(links[i]));
    }
    return with_totals(links.empty() ? YourlsFields() : YourlsFields().group("links", list),
                       "stats", totals);
  }

  YourlsReply db_stats() {
    return with_totals({}, "db-stats", operations_.run(RankLinks{}).totals);
  }

  static YourlsReply with_totals(YourlsFields fields, std::string_view name, LinkTotals totals) {
    fields.group(
        name,
        YourlsFields().number("total_links", totals.links).number("total_clicks", totals.visits));
    return succeed(fields.text("statusCode", "200").text("message", "success"), kNoSimpleForm);
  }

  static YourlsReply succeed(const YourlsFields& fields, std::string_view simple) {
    return {200, fields, std::string(simple)};
  }

 private:
  /// A reply is built whole in memory. `start` reaches the rest.
  static constexpr std::int64_t kMostLinksListed = 10'000;
  /// Sorting keeps every skipped link in memory.
  static constexpr std::int64_t kFurthestStart = 1'000'000;

  /// What the caller may not see is missing too.
  template <typename Find>
  static std::optional<std::invoke_result_t<Find>> unless_missing(const Find& find) {
    try {
      return find();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::unavailable) throw;
      return std::nullopt;
    }
  }

  [[nodiscard]] std::int64_t number(std::string_view name, std::int64_t largest) const {
    const std::string text = parameter_(name);
    return text.empty() ? 0 : parse_integer(name, text, 0, largest);
  }

  bool is_own_short_url(std::string_view typed) {
    const auto target = unless_missing([&] { return TargetRules().accept(typed); });
    return target && base_url_.is_short_url(*target);
  }

  std::optional<Link> link_named(const std::string& key) {
    return unless_missing([&] { return operations_.run(ShowLink{{key}}); });
  }

  Operations& operations_;
  const BaseUrl& base_url_;
  const YourlsParameter& parameter_;
};

}  // namespace

YourlsReply yourls_error(int status, std::string_view message) {
  return {status, YourlsFields().text("errorCode", std::to_string(status)).text("message", message),
          std::string(message)};
}

YourlsReply run_yourls_action(Operations& operations, const BaseUrl& base_url,
                              const YourlsParameter& parameter) {
  Actions actions(operations, base_url, parameter);
  const std::string action = parameter("action");
  try {
    if (action == "shorturl") return actions.shorturl();
    if (action == "expand") return actions.expand();
    if (action == "url-stats") return actions.url_stats();
    if (action == "stats") return actions.stats();
    if (action == "db-stats") return actions.db_stats();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::unavailable) throw;
    return yourls_error(http_status(error.code()), error.what());
  }
  if (action != "version") return yourls_error(400, "Unknown or missing \"action\" parameter");
  YourlsFields versions;
  versions.text("version", kApiVersion);
  if (parameter("db") == "1") versions.text("db_version", kDatabaseVersion);
  return Actions::succeed(versions, kApiVersion);
}

}  // namespace shorty
