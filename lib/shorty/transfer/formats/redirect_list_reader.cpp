#include <algorithm>
#include <deque>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/transfer/formats/records.h"
#include "shorty/transfer/formats/redirect_statement.h"

namespace shorty {
namespace {

bool opens_block(const Statement& words, std::string_view name) {
  return words.size() > 2 && words.front() == name && words.back() == "{";
}

/// Prose that starts with one of these words has no path after it.
bool is_servers_own(const Statement& words) {
  const auto is_source = [](const std::string& word) {
    return is_path(word) || word.starts_with('^');
  };
  return opens_block(words, "location") || opens_block(words, "map") ||
         (words.size() > 2 && (is_source(words[1]) || is_source(words[2])) &&
          is_one_of(to_lower(words.front()),
                    "redirect redirectpermanent redirecttemp redirectmatch rewriterule rewrite"));
}

bool is_any_servers_own(std::string_view text) {
  for (const std::string_view line : first_lines(text, 1000)) {
    const std::vector<Statement> statements = statements_in(line.substr(0, 4096));
    if (std::any_of(statements.begin(), statements.end(), is_servers_own)) return true;
  }
  return false;
}

bool is_pair(const Statement& words) {
  const bool has_status = words.size() > 2 && is_redirect_code(words[2].substr(0, 3));
  return (words.size() == 2 || has_status) && words[0].find_first_of(",;|") == std::string::npos &&
         (is_plainly_url(words[1]) || (is_path(words[0]) && is_path(words[1])));
}

/// The redirects among the statements of Netlify, nginx or Apache.
class RedirectListReader final : public RecordReader {
 public:
  RedirectListReader(TextWindow text, Notes& notes) : RecordReader(std::move(text), notes) {
    use_columns(match_columns({"key", "url", "redirect status", "forward query", "forward path"}));
  }

 private:
  static constexpr std::size_t kMaxDepth = 32;

  bool read() override {
    while (true) {
      while (waiting_.empty()) {
        const std::string_view text = text_.ahead();
        if (text.empty()) return false;
        record_.line = text_.line();
        std::string line(text.substr(0, line_size(text)));
        text_.skip_line();
        if (line.size() > kMaxRecordBytes) {
          record_.problem = kRecordTooLong;
          return true;
        }
        repair_encoding(line);
        ends_in_semicolon_ = trim(line).ends_with(';');
        for (Statement& words : statements_in(line)) waiting_.push_back(std::move(words));
      }
      const Statement words = std::move(waiting_.front());
      waiting_.pop_front();
      try {
        if (take(words)) return true;
      } catch (const Error& error) {
        record_.problem = error.what();
        return true;
      }
    }
  }

  [[nodiscard]] const Statement* innermost(std::string_view name) const {
    const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const Statement& block) {
      return opens_block(block, name);
    });
    return found == blocks_.rend() ? nullptr : &*found;
  }

  /// False if the statement only opens or closes a block, or sets a condition.
  bool follow_structure(const Statement& words) {
    const std::string name = to_lower(words.front());
    if (name == "}" || is_one_of(name, "</if> </elseif> </else>")) {
      if (!blocks_.empty()) blocks_.pop_back();
    } else if (words.back() == "{" || is_one_of(name, "<if <elseif <else>")) {
      if (blocks_.size() == kMaxDepth) fail(ErrorCode::invalid, "the blocks are nested too deeply");
      blocks_.push_back(words.back() == "{" ? words : Statement{"if", "", "{"});
    } else if (name == "rewritecond") {
      has_rewrite_condition_ = true;
    } else {
      return true;
    }
    return false;
  }

  std::optional<ListedRedirect> redirect_in(const Statement& words) const {
    if (auto redirect = read_directive(words)) return redirect;
    if (const Statement* location = innermost("location");
        location != nullptr && words.front() == "return" && words.size() > 1 &&
        (is_redirect_code(words[1]) || is_plainly_url(words[1]))) {
      return read_return(words, *location);
    }
    const bool in_map = innermost("map") != nullptr;
    const bool has_source =
        is_path(words.front()) || words.front().starts_with('~') || is_plainly_url(words.front());
    if (has_source || (!is_settings_ && is_pair(words))) {
      return read_pair(words, in_map || ends_in_semicolon_);
    }
    return std::nullopt;
  }

  /// False if the statement is no redirect.
  bool take(const Statement& words) {
    if (!follow_structure(words)) return false;
    const bool has_condition =
        innermost("if") != nullptr || (equal_ignoring_case(words.front(), "RewriteRule") &&
                                       std::exchange(has_rewrite_condition_, false));
    const std::optional<ListedRedirect> redirect = redirect_in(words);
    if (!redirect) {
      notes_.add("(other)", fmt::format("lines that redirect no single path are skipped, such as "
                                        "line {}",
                                        record_.line));
      return false;
    }
    if (has_condition)
      fail(ErrorCode::invalid, "the redirect has a condition; make it with --rule");
    if (!is_path(redirect->source)) {
      notes_.add("(pairs)", fmt::format("a line such as line {} is read as a key or a short URL, "
                                        "and then its target",
                                        record_.line));
    }
    set_cell(0, redirect->source);
    set_cell(1, redirect->target);
    set_cell(2, redirect->status);
    set_cell(3, redirect->forwards_query ? "true" : "");
    set_cell(4, redirect->forwards_path ? "true" : "");
    return true;
  }

  std::deque<Statement> waiting_;
  std::vector<Statement> blocks_;
  bool ends_in_semicolon_ = false;
  bool has_rewrite_condition_ = false;
  /// A server's settings, in which `ServerName https://example.com` is no key with its target.
  const bool is_settings_ = is_any_servers_own(text_.ahead());
};

}  // namespace

bool is_redirect_list(std::string_view text) {
  // A cell further down a table may quote a server's settings.
  const std::string_view first_word = text.substr(0, text.find_first_of(" \t\r\n#"));
  if (contains(first_word, ',') || contains(first_word, ';')) return false;
  if (is_any_servers_own(text)) return true;
  std::vector<Statement> statements;
  for (const std::string_view line : first_lines(text, 200)) {
    for (Statement& words : statements_in(line)) statements.push_back(std::move(words));
  }
  if (statements.empty() || !is_pair(statements.front())) return false;
  // Without a slash, the first word may be prose, or a cell of a table.
  return is_path(statements.front().front()) ||
         (!contains(text.substr(0, line_size(text)), '\t') &&
          std::all_of(statements.begin(), statements.end(), [](const Statement& words) {
            return is_pair(words) && words[0].size() > 1 && !contains(":.)", words[0].back());
          }));
}

std::unique_ptr<RecordReader> open_redirect_list(TextWindow text, Notes& notes) {
  return std::make_unique<RedirectListReader>(std::move(text), notes);
}

}  // namespace shorty
