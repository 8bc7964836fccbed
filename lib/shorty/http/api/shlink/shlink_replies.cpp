#include "shorty/http/api/shlink/shlink_replies.h"

#include <algorithm>
#include <array>

#include "shorty/base/time/times.h"
#include "shorty/http/transport/reply_head.h"

namespace shorty {
namespace {

/// shorty's names of fields, and Shlink's.
constexpr auto kShlinkFields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"longURL", "longUrl"},
    {"alias", "customSlug"},
    {"startTime", "validSince"},
    {"expirationTime", "validUntil"},
    {"rules", "redirectRules"},
    {"home", "baseUrlRedirect"},
    {"notFound", "invalidShortUrlRedirect"},
    {"gone", "invalidShortUrlRedirect"},
});

ShlinkProblem general_problem(const Error& error) {
  if (error.code() == ErrorCode::invalid) {
    std::vector<std::string> fields;
    if (!error.field().empty()) fields.push_back(error.field());
    for (const auto& [own, theirs] : kShlinkFields) {
      if (own == error.field()) fields = {std::string(theirs)};
    }
    return {400, "invalid-data", "Invalid data", error.what(),
            JsonWriter().strings("invalidElements", fields)};
  }
  const int status = http_status(error.code());
  std::string code = to_lower(status_title(status));
  std::replace(code.begin(), code.end(), ' ', '-');
  return {status, code, status_title(status), error.what()};
}

}  // namespace

ShlinkProblem::ShlinkProblem(int status, std::string_view code, std::string_view title,
                             std::string_view detail, JsonWriter extra)
    : status_(status),
      json_(extra.string("type", fmt::format("https://shlink.io/api/error/{}", code))
                .string("title", title)
                .string("detail", detail)
                .integer("status", status)
                .finish()) {}

ShlinkProblem::ShlinkProblem(const Error& error) : ShlinkProblem(general_problem(error)) {}

void ShlinkProblem::send(Response& response) const {
  set_status(response, status_);
  set_body(response, "application/problem+json", json_ + '\n');
}

ShlinkProblem no_such_shlink_domain(const Error& error, std::string_view authority) {
  return {404, "domain-not-found", "Domain not found", error.what(),
          JsonWriter().string("authority", authority)};
}

ShlinkProblem no_such_shlink_tag(const Error& error, std::string_view tag) {
  return {404, "tag-not-found", "Tag not found", error.what(), JsonWriter().string("tag", tag)};
}

std::string shlink_time(std::optional<UnixMs> time) {
  return time ? format_time(*time).substr(0, 19) + "+00:00" : "";
}

std::string visits_summary(VisitTotals totals) {
  return JsonWriter()
      .integer("total", totals.visits + totals.bots)
      .integer("nonBots", totals.visits)
      .integer("bots", totals.bots)
      .finish();
}

}  // namespace shorty
