#include "shorty/http/api/yourls/yourls_actions.h"

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/http/routing/replies.h"
#include "shorty/links/alias.h"
#include "shorty/service/service.h"

// Field names, their order, their types and the messages are those of YOURLS 1.10.

namespace shorty {
namespace {

constexpr std::string_view kApiVersion = "1.10.5";
constexpr std::string_view kNotFound = "Error: short URL not found";
constexpr std::string_view kNoSimpleForm = "Need either XML or JSON format for stats";

/// `2026-09-27 01:00:00`, in UTC.
std::string timestamp(UnixMs time) { return format_time(time).substr(0, 19).replace(10, 1, " "); }

YourlsFields link_stats(const LinkView& link) {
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

YourlsReply shorturl_reply(const LinkView& link, bool is_new) {
  const std::string bare_url = link.short_url.substr(link.short_url.find("://") + 3);
  YourlsReply reply =
      is_new
          ? shorturl_reply("", link.target + " added to database")
          : shorturl_reply("error:url", fmt::format("{} already exists in database (short URL: {})",
                                                    link.target, bare_url));
  YourlsFields url;
  url.text("keyword", link.key).text("url", link.target).text("title", link.title);
  url.text("date", timestamp(link.created_at)).text("ip", "");
  if (!is_new) url.number("clicks", link.visits);
  reply.fields.group("url", url).text("title", link.title).text("shorturl", link.short_url);
  reply.simple = link.short_url;
  return reply;
}

class Actions {
 public:
  Actions(Service& service, const Caller& caller, const YourlsParameter& parameter)
      : service_(service), session_(service, caller), parameter_(parameter) {}

  YourlsReply shorturl() {
    const std::string keyword(trim_unicode(parameter_("keyword")));
    LinkInput input;
    input.url = parameter_("url");
    input.title = parameter_("title");
    if (!keyword.empty()) input.alias = keyword;
    // Two such requests at once then get the same link.
    input.reuse = true;
    if (trim_unicode(*input.url).empty()) {
      return shorturl_reply("error:nourl", "Missing or malformed URL");
    }
    try {
      const std::string target = service_.rules().accept_target(*input.url);
      if (const auto existing = own_open_link_to(target)) return shorturl_reply(*existing, false);
      return shorturl_reply(session_.create_link(input), true);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::unavailable) throw;
      if (error.field() == "title") return shorturl_reply("error:title", error.what());
      if (error.field() != "alias") {
        if (is_own_short_url(*input.url))
          return shorturl_reply("error:noloop", "URL is a short URL");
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
    const auto found = unless_missing([&] { return session_.resolve(asked); });
    if (!found) {
      const std::string keyword = service_.rules().base_url().split_pasted(asked).key;
      return {404,
              YourlsFields()
                  .text("keyword", keyword)
                  .text("message", kNotFound)
                  .text("errorCode", "404"),
              "not found"};
    }
    // Only its owner sees a link's title.
    const auto link = unless_missing([&] { return session_.get_link(found->key); });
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
    auto link = unless_missing([&] { return session_.get_link(asked); });
    if (!link) {
      const std::string key = service_.rules().base_url().split_pasted(asked).key;
      link = unless_missing([&] { return session_.get_link(key); });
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
    const std::int64_t limit = number("limit", kMaxPageSize);
    const std::int64_t start = number("start", kFurthestStart);
    std::vector<Link> links;
    service_.store().read([&](Tables& tables) {
      if (limit > 0) links = tables.links.ranked(visible_user(), ranking, start, limit);
    });
    YourlsFields list;
    for (std::size_t i = 0; i < links.size(); ++i) {
      list.group(fmt::format("link_{}", i + 1), link_stats(service_.rules().view(links[i])));
    }
    return with_totals(links.empty() ? YourlsFields() : YourlsFields().group("links", list),
                       "stats");
  }

  YourlsReply with_totals(YourlsFields fields, std::string_view name) {
    LinkTotals totals;
    service_.store().read([&](Tables& tables) { totals = tables.links.totals(visible_user()); });
    fields.group(
        name,
        YourlsFields().number("total_links", totals.links).number("total_clicks", totals.visits));
    return succeed(fields.text("statusCode", "200").text("message", "success"), kNoSimpleForm);
  }

  static YourlsReply succeed(const YourlsFields& fields, std::string_view simple) {
    return {200, fields, std::string(simple)};
  }

 private:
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
    return target && service_.rules().base_url().is_short_url(*target);
  }

  [[nodiscard]] std::string_view visible_user() const {
    const Caller& caller = session_.caller();
    return caller.role == Role::member ? std::string_view(caller.user) : std::string_view();
  }

  /// Clients pass on the link of a duplicate as if it were new, so it must work for anyone.
  std::optional<LinkView> own_open_link_to(const std::string& target) {
    std::vector<Link> links;
    service_.store().read(
        [&](Tables& tables) { links = tables.links.by_target(target, session_.caller().user); });
    std::erase_if(links, [&](const Link& link) {
      return link.is_protected() || link.expires_at ||
             state_of(link, link.visits, service_.clock().now()) != LinkState::live;
    });
    return links.empty() ? std::nullopt : std::optional(service_.rules().view(links.back()));
  }

  Service& service_;
  Session session_;
  const YourlsParameter& parameter_;
};

}  // namespace

YourlsReply yourls_error(int status, std::string_view message) {
  return {status, YourlsFields().text("errorCode", std::to_string(status)).text("message", message),
          std::string(message)};
}

YourlsReply run_yourls_action(Service& service, const Caller& caller,
                              const YourlsParameter& parameter) {
  Actions actions(service, caller, parameter);
  const std::string action = parameter("action");
  try {
    if (action == "shorturl") return actions.shorturl();
    if (action == "expand") return actions.expand();
    if (action == "url-stats") return actions.url_stats();
    if (action == "stats") return actions.stats();
    if (action == "db-stats") return actions.with_totals({}, "db-stats");
  } catch (const Error& error) {
    if (error.code() == ErrorCode::unavailable) throw;
    return yourls_error(http_status(error.code()), error.what());
  }
  if (action != "version") return yourls_error(400, "Unknown or missing \"action\" parameter");
  return Actions::succeed(YourlsFields().text("version", kApiVersion), kApiVersion);
}

}  // namespace shorty
