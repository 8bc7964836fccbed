#include <algorithm>
#include <utility>

#include "cli/commands/commands.h"
#include "cli/io/inputs.h"
#include "cli/io/line_reader.h"
#include "cli/link_options.h"
#include "cli/storage.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/fields/link_json.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

/// The lines that are stored in one transaction.
struct Batch {
  enum class Kind { url, blank, too_long };

  std::vector<Kind> lines;
  std::vector<CreateLink> inputs;
};

/// How many lines a batch may have. Large ones are faster, but other writers wait for each.
class BatchPace {
 public:
  [[nodiscard]] std::size_t max_lines() const { return max_lines_; }

  void note(std::size_t lines, std::int64_t took_ms, bool is_alone) {
    const std::int64_t goal_ms = is_alone ? 1500 : 500;
    // The quicker of two, since a slow one may have been a checkpoint, which holds nobody up.
    if (std::min(took_ms, std::exchange(last_ms_, took_ms)) > goal_ms) max_lines_ -= max_lines_ / 4;
    if (took_ms < goal_ms * 3 / 4 && lines == max_lines_) max_lines_ += max_lines_ / 3;
    max_lines_ = std::min(max_lines_, kMostLines);
  }

 private:
  /// The results of many more would not reuse their memory, since glibc maps such sizes anew.
  static constexpr std::size_t kMostLines = 40'000;

  std::size_t max_lines_ = 16;
  std::int64_t last_ms_ = 0;
};

/// Takes what has arrived, so that a fast stream shares its commits and a slow one never waits.
Batch read_batch(LineReader& reader, const CreateLink& options, std::size_t max_lines) {
  constexpr std::size_t kMaxBytes = std::size_t{8} * 1024 * 1024;
  constexpr int kPipeRefillMs = 2;
  Batch batch;
  std::size_t bytes = 0;
  while (const auto line = reader.next()) {
    if (line->too_long || trim_unicode(line->text).empty()) {
      batch.lines.push_back(line->too_long ? Batch::Kind::too_long : Batch::Kind::blank);
    } else {
      batch.lines.push_back(Batch::Kind::url);
      batch.inputs.emplace_back(options).input.set("longURL", std::string(line->text));
      bytes += line->text.size();
    }
    if (batch.lines.size() >= max_lines || bytes >= kMaxBytes ||
        !reader.has_line(batch.lines.size() > 1 ? kPipeRefillMs : 0)) {
      break;
    }
  }
  return batch;
}

int create_from_lines(Context& context, const CreateLink& options) {
  Operations& operations = context.operations();
  InputErrors errors(context, Gaps::kept);
  LineReader reader;
  std::int64_t number = 0;
  for (BatchPace pace;;) {
    const Batch batch = read_batch(reader, options, pace.max_lines());
    if (batch.lines.empty()) return errors.exit_code();
    const std::int64_t started_ms = system_clock().steady_ms();
    auto results = operations.create_links(batch.inputs);
    pace.note(batch.lines.size(), system_clock().steady_ms() - started_ms,
              !context.is_remote() && context.storage().is_alone());

    auto result = results.begin();
    for (const Batch::Kind kind : batch.lines) {
      ++number;
      if (kind == Batch::Kind::blank) {
        errors.skip_blank();
      } else if (kind == Batch::Kind::too_long) {
        errors.report("line", number, line_too_long());
      } else if (Created& created = *result++; std::holds_alternative<Error>(created)) {
        errors.report("line", number, std::get<Error>(created));
      } else {
        print_saved(context, std::get<SavedLink>(std::move(created)));
      }
    }
    context.output().flush();
  }
}

int run_create(Context& context) {
  const Arguments& arguments = context.arguments();
  const bool reads_lines = arguments.operand() == "-";
  if (has_many_inputs(arguments) && arguments.has("alias")) {
    fail(ErrorCode::invalid, "--alias is for one URL, so it cannot be used with {}",
         reads_lines ? "'-'" : "several");
  }
  if (reads_lines && arguments.has("password-stdin")) {
    fail(ErrorCode::invalid, "--password-stdin is for one URL, so it cannot be used with '-'");
  }
  CreateLink request{read_link_options(arguments), arguments.has("reuse")};
  if (arguments.has("domain")) request.input.set("domain", chosen_domain(arguments));
  if (reads_lines) return create_from_lines(context, request);
  return for_each_input(context, Gaps::kept, [&](std::string_view url) {
    request.input.set("longURL", std::string(url));
    print_saved(context, context.operations().run(request));
  });
}

}  // namespace

Command create_command() {
  return {.name = "create",
          .summary = "Shorten URLs, or each line of standard input with -",
          .operand = "URL",
          .many_operands = true,
          .options = link_options(
              LinkCommand::create,
              {{"domain", "HOST", "Put it on this domain; see 'shorty domain'"},
               {"reuse", "", "Print your live link with the same target and options, if any"}}),
          .examples = {"shorty create https://example.com/a/long/path",
                       "shorty create example.com/docs --alias docs --expires 7d --tag team",
                       "shorty create - < urls.txt | paste urls.txt -"},
          .run = run_create};
}

}  // namespace shorty::cli
