#include "shorty/links/text/urls_in_text.h"

#include <algorithm>
#include <map>
#include <set>

#include "shorty/base/text/text.h"
#include "shorty/links/text/code_blocks.h"
#include "shorty/links/text/html_tag.h"
#include "shorty/links/text/written_url.h"

namespace shorty {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

class UrlFinder {
 public:
  explicit UrlFinder(std::string_view text) : text_(text), lower_(to_lower(text)) {}

  std::vector<UrlInText> find() {
    const std::size_t start = text_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (at_ = start; at_ < text_.size();) {
      if (at_ == start || text_[at_ - 1] == '\n') {
        const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
        if (code_blocks_.takes(line, open_elements_ > 0)) {
          at_ += line.size() + 1;
          continue;
        }
        if (trim(line).empty()) open_brackets_.clear();
        marks_ = trim(line).starts_with('|') ? "|" : "";
      }
      at_ += step(text_.substr(at_));
    }
    return std::move(found_);
  }

 private:
  /// Each of these reads what starts the rest of the text, and gives its length.
  std::size_t step(std::string_view rest) {
    const char c = rest.front();
    const char before = at_ > 0 ? text_[at_ - 1] : ' ';
    const bool starts_word = !is_letter(before) && !is_digit(before) && before != '+';
    if (c == '\\' && rest.size() > 1 && contains("\\`<[]", rest[1])) return 2;
    if (c == '`') return code_span(rest);
    if (c == '<') return markup(rest);
    if (c == '[') open_brackets_.push_back(before == '!');
    if (c == ']') return link_end(rest);
    if (starts_word && contains("_~", c) && !contains(marks_, c)) marks_ += c;
    if (!starts_word || !starts_with_web_url(rest)) return 1;
    const std::string_view written = rest.substr(0, bare_url_size(rest, marks_));
    add(written, without_entities(without_backslashes(written)));
    return written.size();
  }

  /// It ends at the next run of as many backticks, in the same paragraph.
  std::size_t code_span(std::string_view rest) {
    const std::size_t ticks = std::min(rest.find_first_not_of('`'), rest.size());
    if (at_ >= paragraph_end_) index_backticks();
    const std::set<std::size_t>& runs = backtick_runs_[ticks];
    const auto closing = runs.upper_bound(at_);
    return closing == runs.end() ? ticks : *closing + ticks - at_;
  }

  void index_backticks() {
    backtick_runs_.clear();
    for (std::size_t i = at_; (paragraph_end_ = i) < text_.size();) {
      const std::size_t end =
          std::min(text_.find_first_not_of(text_[i] == '`' ? "`" : " \t\r", i + 1), text_.size());
      if (text_[i] == '`') backtick_runs_[end - i].insert(i);
      const std::string_view next = text_.substr(end);
      if (text_[i] == '\n' && (next.starts_with('\n') || next.starts_with("```"))) return;
      i = end;
    }
  }

  std::size_t link_end(std::string_view rest) {
    const bool is_image = !open_brackets_.empty() && open_brackets_.back();
    if (!open_brackets_.empty()) open_brackets_.pop_back();
    if (!rest.starts_with("](") || (!is_image && !starts_with_web_url(rest.substr(2)))) return 1;
    const std::string_view written = rest.substr(2, destination_size(rest.substr(2)));
    if (!is_image) add(written, without_entities(without_backslashes(written)));
    return 2 + written.size();
  }

  std::size_t markup(std::string_view rest) {
    if (starts_with_web_url(rest.substr(1))) {
      // Slack writes <URL|label>.
      const std::string_view written = rest.substr(1, rest.find_first_of(" \t\r\n<>|", 1) - 1);
      const std::string_view after = rest.substr(1 + written.size());
      if (!after.starts_with('>') && !after.starts_with('|')) return 1;
      add(written, without_entities(written));
      return 1 + written.size();
    }
    if (rest.starts_with("<!--")) return size_through("-->", 1);
    if (rest.starts_with("<!") || rest.starts_with("<?")) return size_through(">", 1);
    if (at_ < no_tag_until_) return 1;
    const HtmlTag tag = read_html_tag(rest);
    if (!tag.name.empty()) return element(tag);
    no_tag_until_ = at_ + tag.size;
    return 1;
  }

  std::size_t element(const HtmlTag& tag) {
    if (is_among(tag.name, {"html", "head", "body", "div", "table", "ul", "ol", "section", "main",
                            "nav", "footer", "center"})) {
      open_elements_ = std::max<std::ptrdiff_t>(open_elements_ + (tag.is_closing ? -1 : 1), 0);
    }
    if (tag.is_closing) return tag.size;
    if (is_among(tag.name, {"pre", "code", "samp", "kbd", "script", "style", "textarea"})) {
      return std::max(size_through("</" + tag.name, 0), tag.size);
    }
    if (is_among(tag.name, {"a", "area"}) && starts_with_web_url(tag.href)) {
      add(tag.href, without_entities(tag.href));
    }
    return tag.size;
  }

  /// From here through the next `end`, if there is one.
  std::size_t size_through(const std::string& end, std::size_t otherwise) {
    const std::size_t found = absent_.contains(end) ? kNowhere : lower_.find(end, at_);
    if (found != kNowhere) return found + end.size() - at_;
    absent_.insert(end);
    return otherwise;
  }

  void add(std::string_view written, std::string url) {
    // Another program fills those in, and could not behind a short URL.
    if (contains(url, '{') || contains(url, "*|") || url.ends_with("://")) return;
    found_.push_back(
        {static_cast<std::size_t>(written.data() - text_.data()), written.size(), std::move(url)});
  }

  const std::string_view text_;
  const std::string lower_;
  std::size_t at_ = 0;
  std::vector<UrlInText> found_;
  CodeBlocks code_blocks_;
  std::ptrdiff_t open_elements_ = 0;
  /// For each, whether it starts an image.
  std::vector<bool> open_brackets_;
  /// As bare_url_size takes them.
  std::string marks_;

  // These keep what a search has shown, so that no text is searched twice.
  std::size_t paragraph_end_ = 0;
  std::map<std::size_t, std::set<std::size_t>> backtick_runs_;
  std::size_t no_tag_until_ = 0;
  std::set<std::string> absent_;
};

}  // namespace

std::vector<UrlInText> urls_in_text(std::string_view text) { return UrlFinder(text).find(); }

}  // namespace shorty
