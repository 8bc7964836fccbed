#include "shorty/links/fields/partial_edit.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/fields/field_checks.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxReplacedBytes = 2048;

std::string as_in_target(std::string_view typed) {
  return percent_encode(typed, [](char c) { return c == ' ' || !is_ascii(c); });
}

/// Where `new_text` holds `old_text` and stands there already, it is left.
std::string replaced_in(std::string_view url, std::string_view old_text,
                        std::string_view new_text) {
  const bool grows = contains(new_text, old_text);
  std::string result;
  while (!url.empty()) {
    const bool is_done = grows && url.starts_with(new_text);
    const bool is_old = url.starts_with(old_text);
    result += is_done || is_old ? new_text : url.substr(0, 1);
    url.remove_prefix(is_done ? new_text.size() : is_old ? old_text.size() : 1);
    // It is far over the limit of a target, and will be refused for that.
    if (result.size() > 64 * kMaxReplacedBytes) break;
  }
  return result;
}

void replace_in_targets(const Link& link, const std::vector<std::string>& replacement,
                        LinkInput& input) {
  const std::string old_text = as_in_target(replacement.front());
  const std::string new_text = as_in_target(replacement.back());
  const auto change = [&](std::string_view field, const FieldValue& before, FieldValue after) {
    if (input.find(field) == nullptr && after != before) input.set(field, std::move(after));
  };
  change("longURL", link.target, replaced_in(link.target, old_text, new_text));
  change("template", link.path_template, replaced_in(link.path_template, old_text, new_text));
  std::vector<std::string> lines;
  for (Rule rule : link.rules.rules()) {
    rule.target = replaced_in(rule.target, old_text, new_text);
    lines.push_back(rule_text(rule));
  }
  change("rules", link.rules.lines(), std::move(lines));
}

}  // namespace

void PartialEdit::check() const {
  const auto added = for_field("addTags", [&] { return accept_tags(added_tags); });
  for (const std::string& tag :
       for_field("removeTags", [&] { return accept_tags(removed_tags); })) {
    if (std::find(added.begin(), added.end(), tag) == added.end()) continue;
    throw Error(ErrorCode::invalid, fmt::format("the tag {} is both added and removed", quote(tag)),
                "removeTags");
  }
  if (url_replacement.empty()) return;
  for_field("replaceURL", [&] {
    if (url_replacement.size() != 2 || url_replacement.front().empty()) {
      fail(ErrorCode::invalid, "give the text to replace in a URL, and then the new text");
    }
    if (std::max(url_replacement.front().size(), url_replacement.back().size()) >
        kMaxReplacedBytes) {
      fail(ErrorCode::invalid, "the text for a URL is over the limit of {} bytes",
           kMaxReplacedBytes);
    }
  });
}

LinkInput PartialEdit::added_to(LinkInput input, const Link& link) const {
  if (!url_replacement.empty()) replace_in_targets(link, url_replacement, input);
  if (added_tags.empty() && removed_tags.empty()) return input;
  const auto* given = std::get_if<std::vector<std::string>>(input.find("tags"));
  std::vector<std::string> tags = given != nullptr ? accept_tags(*given) : link.tags;
  for (const std::string& tag : accept_tags(removed_tags)) std::erase(tags, tag);
  tags.insert(tags.end(), added_tags.begin(), added_tags.end());
  input.set("tags", std::move(tags));
  return input;
}

}  // namespace shorty
