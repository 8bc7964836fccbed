#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/link_options.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/service/links/text_rewriting.h"
#include "shorty/transfer/sources/files.h"

namespace shorty::cli {
namespace {

std::string text_to_rewrite(const std::string& path) {
  constexpr std::size_t kMaxMebibytes = 64;
  const FileSource file(path);
  if (file.size() > kMaxMebibytes << 20U)
    fail(ErrorCode::invalid, "the text is over the limit of {} MiB", kMaxMebibytes);
  std::string text = file.read(0, file.size());
  if (contains(text, '\0')) {
    fail(ErrorCode::invalid, "{} is not plain text, Markdown or HTML in UTF-8; save it as that",
         path == "-" ? "standard input" : quote_path(path));
  }
  return text;
}

int run_rewrite(Context& context) {
  const Arguments& arguments = context.arguments();
  RewriteText request{.longer_than = arguments.integer("longer-than").value_or(0),
                      .tags = arguments.list("tag"),
                      .domain = chosen_domain(arguments)};
  request.text = text_to_rewrite(arguments.operands.empty() ? "-" : arguments.operand());
  const RewrittenText result = rewrite_text(context.operations(), request);
  Output& output = context.output();
  context.json() ? output.line(to_json(result)) : output.write(result.text);
  output.flush();
  int first_code = 0;
  for (const RewrittenUrl& url : result.urls) {
    if (url.code.empty()) continue;
    print_message(fmt::format("line {}: {}", url.line, url.detail));
    if (first_code == 0)
      first_code = exit_code(code_named(url.code).value_or(ErrorCode::unavailable));
  }
  return first_code;
}

}  // namespace

Command rewrite_command() {
  return {.name = "rewrite",
          .summary = "Copy plain text, Markdown or HTML, with each URL shortened",
          .operand = "FILE",
          .optional_operand = true,
          .options = {{"longer-than", "N", "Leave the URLs of up to this many characters"},
                      {"tag", "TAG", "Give the links this tag", true},
                      {"domain", "HOST", "Put the links on this domain"}},
          .examples = {"shorty rewrite newsletter.md --tag newsletter > to-send.md",
                       "shorty rewrite --longer-than 40 < message.txt"},
          .run = run_rewrite};
}

}  // namespace shorty::cli
