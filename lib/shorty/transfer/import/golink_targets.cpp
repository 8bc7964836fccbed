#include "shorty/transfer/import/golink_targets.h"

#include <algorithm>
#include <vector>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

std::string golink_identity(std::string_view name) {
  std::string identity = to_lower(name);
  std::erase(identity, '-');
  return identity;
}

/// As golink adds the rest of a visit's path: to the end of the text, whatever that is.
std::string with_rest(const std::string& target, std::string_view rest) {
  return fmt::format("{}{}{}", target, target.ends_with('/') ? "" : "/", rest);
}

/// Runs a template of Go's for a visit without a path, and for one with a path, at once.
class TemplateRun {
 public:
  /// False if it does anything but write the path, and ask whether there is one.
  bool run(std::string_view text) {
    for (std::size_t open = text.find("{{"); open != std::string_view::npos;
         open = text.find("{{")) {
      const std::size_t close = text.find("}}", open);
      if (close == std::string_view::npos) return false;
      write(text.substr(0, open));
      std::string action(text.substr(open + 2, close - open - 2));
      std::erase_if(action, [](char c) { return contains(" ()-", c); });
      if (!act(action)) return false;
      text.remove_prefix(close + 2);
    }
    write(text);
    return branches_.empty();
  }

  GolinkTarget result;

 private:
  struct Branch {
    bool needs_path = true;
    /// Inside `with .Path`, a bare dot is the path.
    bool dot_is_path = false;
  };

  [[nodiscard]] bool is_reached(bool has_path) const {
    return std::all_of(branches_.begin(), branches_.end(),
                       [&](const Branch& branch) { return branch.needs_path == has_path; });
  }

  void write(std::string_view text) {
    if (is_reached(false)) result.target += text;
    if (is_reached(true)) result.path_template += text;
  }

  bool act(std::string action) {
    if (is_one_of(action, "if.Path with.Path ifnot.Path")) {
      constexpr std::size_t kMaxBranches = 32;
      branches_.push_back({action != "ifnot.Path", action == "with.Path"});
      return branches_.size() <= kMaxBranches;
    }
    if (action == "else" || action == "end") {
      if (branches_.empty()) return false;
      branches_.back() = {!branches_.back().needs_path};
      if (action == "end") branches_.pop_back();
      return true;
    }
    const std::size_t dot = action.find('.');
    if (dot != std::string::npos && !contains(action, ".Path") && !branches_.empty() &&
        branches_.back().dot_is_path) {
      action.insert(dot + 1, "Path");
    }
    if (!is_one_of(action,
                   ".Path QueryEscape.Path PathEscape.Path .Path|QueryEscape .Path|PathEscape")) {
      return false;
    }
    if (!is_reached(true)) return true;
    const bool in_query =
        contains(result.path_template, '?') && !contains(result.path_template, '#');
    result.differs_in_slashes |= action != ".Path" && !in_query;
    result.path_template += "{path}";
    return true;
  }

  std::vector<Branch> branches_;
};

}  // namespace

std::string GolinkTargets::follow_aliases(const std::string& key, std::string text) {
  constexpr int kMaxSteps = 10;
  constexpr std::size_t kMaxBytes = std::size_t{32} * 1024 * 1024;
  for (int step = 0; is_path(text); ++step) {
    if (!targets_) {
      std::size_t bytes = 0;
      targets_.emplace();
      file_.for_each([&](const Record& record) {
        targets_->emplace(golink_identity(record[Field::key]), record[Field::target]);
        return (bytes += 100 + record[Field::key].size() + record[Field::target].size()) <
               kMaxBytes;
      });
    }
    std::string_view rest = std::string_view(text).substr(1);
    const auto found = targets_->find(golink_identity(take_until(rest, '/')));
    if (found == targets_->end() || step == kMaxSteps ||
        (!rest.empty() && contains(found->second, "{{"))) {
      fail(ErrorCode::invalid, "the link {} is an alias of {}, for which the file has no target",
           quote(key), quote(text));
    }
    text = rest.empty() ? found->second : with_rest(found->second, rest);
  }
  return text;
}

GolinkTarget GolinkTargets::read(const std::string& key, const std::string& text) {
  const std::string target = follow_aliases(key, text);
  if (!contains(target, "{{")) {
    const bool ends_in_path = target.find_first_of("?#") == std::string::npos;
    return {target, ends_in_path ? "" : with_rest(target, "{path}")};
  }
  TemplateRun run;
  if (!run.run(target) || !contains(run.result.path_template, "{path}")) {
    fail(ErrorCode::invalid, "the link {} is a golink template that shorty cannot run: {}",
         quote(key), quote(target));
  }
  return run.result;
}

}  // namespace shorty
