#include "shorty/service/links/text_rewriting.h"

#include <algorithm>

#include "shorty/base/string_map.h"
#include "shorty/base/text/text.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/links/text/urls_in_text.h"
#include "shorty/service/links/domain_operations.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::size_t kUrlsAtOnce = 1000;

std::vector<UrlInText> urls_to_shorten(Operations& operations, const RewriteText& request) {
  const std::vector<Domain> stored = operations.run(ListDomains()).domains;
  std::vector<BaseUrl> bases;
  bases.reserve(stored.size());
  for (const Domain& domain : stored) bases.emplace_back(domain.url);
  std::vector<UrlInText> urls = urls_in_text(request.text);
  std::erase_if(urls, [&](const UrlInText& found) {
    const auto characters = std::count_if(found.url.begin(), found.url.end(), [](char c) {
      return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U;
    });
    return characters <= request.longer_than ||
           std::any_of(bases.begin(), bases.end(),
                       [&](const BaseUrl& base) { return base.is_short_url(found.url); });
  });
  return urls;
}

/// By URL, without the line.
StringMap<RewrittenUrl> shorten_each(Operations& operations, const RewriteText& request,
                                     const std::vector<UrlInText>& urls) {
  CreateLink options{.reuse = true};
  options.input.set("tags", for_field("tags", [&] { return accept_tags(request.tags); }));
  if (!request.domain.empty()) {
    operations.run(ShowDomain{request.domain});
    options.input.set("domain", request.domain);
  }
  StringMap<RewrittenUrl> results;
  for (auto next = urls.begin(); next != urls.end();) {
    std::vector<CreateLink> creates;
    for (; next != urls.end() && creates.size() < kUrlsAtOnce; ++next) {
      if (results.try_emplace(next->url, RewrittenUrl{.target = next->url}).second) {
        creates.emplace_back(options).input.set("longURL", next->url);
      }
    }
    const std::vector<Created> created = operations.create_links(creates);
    for (std::size_t i = 0; i < creates.size(); ++i) {
      RewrittenUrl& result = results[creates[i].input.text("longURL").value_or("")];
      if (const Error* error = std::get_if<Error>(&created[i])) {
        result.code = code_name(error->code());
        result.detail = error->what();
      } else {
        result.short_url = std::get<SavedLink>(created[i]).short_url;
      }
    }
  }
  return results;
}

RewrittenText with_short_urls(Operations& operations, const RewriteText& request,
                              const std::vector<UrlInText>& urls) {
  const StringMap<RewrittenUrl> results = shorten_each(operations, request, urls);
  const std::string_view text = request.text;
  RewrittenText rewritten;
  std::size_t copied = 0;
  std::int64_t line = 1;
  for (const UrlInText& found : urls) {
    const std::string_view before = text.substr(copied, found.start - copied);
    const std::string_view written = text.substr(found.start, found.size);
    RewrittenUrl& result = rewritten.urls.emplace_back(results.at(found.url));
    result.line = line + std::count(before.begin(), before.end(), '\n');
    line = result.line + std::count(written.begin(), written.end(), '\n');
    rewritten.text.append(before).append(result.short_url.empty() ? written : result.short_url);
    copied = found.start + found.size;
  }
  rewritten.text += text.substr(copied);
  return rewritten;
}

}  // namespace

Members members_of(RewrittenUrl& url) {
  return {
      member("line", url.line), member("longURL", url.target),
      member("shortURL", url.short_url).with(Member::omitted),
      member("code", url.code, "With detail, why the URL was left as it is.").with(Member::omitted),
      member("detail", url.detail).with(Member::omitted)};
}

Members members_of(RewrittenText& text) {
  return {member("text", text.text), member("urls", text.urls)};
}

Members members_of(RewriteText& request) {
  return {member("text", request.text, "Plain text, Markdown or HTML, with up to 1000 URLs.")
              .with(Member::required),
          member("longerThan", request.longer_than, "Only the URLs of more characters than this."),
          member("tags", request.tags, "For the links."),
          member("domain", request.domain, "The host of the links' domain.").with(Member::omitted)};
}

RewrittenText perform(Session& session, const RewriteText& request) {
  const std::vector<UrlInText> urls = urls_to_shorten(session, request);
  if (urls.size() > kUrlsAtOnce) {
    throw Error(ErrorCode::invalid,
                fmt::format("{} URLs are over the limit of {}", urls.size(), kUrlsAtOnce), "text");
  }
  return with_short_urls(session, request, urls);
}

RewrittenText rewrite_text(Operations& operations, const RewriteText& request) {
  return with_short_urls(operations, request, urls_to_shorten(operations, request));
}

}  // namespace shorty
