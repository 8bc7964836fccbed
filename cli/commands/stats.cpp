#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/table.h"
#include "cli/link_options.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/fields/link_json.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

using Shares = std::vector<LinkStats::Share>;

void draw_bars(Output& output, std::string_view title, const Shares& shares) {
  std::size_t name_width = 0;
  std::int64_t most = 0;
  for (const LinkStats::Share& share : shares) {
    name_width = std::max(name_width, std::min<std::size_t>(display_width(share.name), 30));
    most = std::max(most, share.visits);
  }
  if (most == 0) return;
  const std::size_t count_width = std::to_string(most).size();
  const std::size_t used = name_width + count_width + 6;
  const std::size_t room = std::clamp<std::size_t>(output.columns(), used + 5, used + 50) - used;
  output.line('\n' + output.styled(Output::Style::bold, title));
  for (const LinkStats::Share& share : shares) {
    const double length =
        static_cast<double>(share.visits) / static_cast<double>(most) * static_cast<double>(room);
    std::string bar = share.visits > 0 ? "  █" : "";
    for (int i = 2; i <= length; ++i) bar += "█";
    output.line(fmt::format("  {}  {:>{}}{}", fitted(escape_controls(share.name), name_width),
                            share.visits, count_width, output.styled(Output::Style::accent, bar)));
  }
}

void draw(Output& output, const LinkStats& stats) {
  static constexpr std::size_t kTop = 10;
  output.line(fmt::format("{}: {} {} in all, and {} by bots", escape_controls(stats.key),
                          stats.totals.visits, stats.totals.visits == 1 ? "visit" : "visits",
                          stats.totals.bots));
  Shares days;
  for (const LinkStats::Day& day : stats.days) {
    if (day.visits > 0 || !days.empty()) days.push_back({format_date(day.start), day.visits});
  }
  const auto top = [](Shares shares) {
    shares.resize(std::min(shares.size(), kTop));
    return shares;
  };
  draw_bars(output, fmt::format("The last {} days (UTC)", stats.days.size()), days);
  draw_bars(output, "Referrers", top(stats.referrers));
  draw_bars(output, "Browsers", top(stats.browsers));
  draw_bars(output, "Systems", top(stats.systems));
  draw_bars(output, "Countries", top(stats.countries));
  draw_bars(output, "Rules", stats.rules);
}

int run_stats(Context& context) {
  const Arguments& arguments = context.arguments();
  const LinkStats stats = context.operations().run(
      ShowStats{link_named(context, arguments.operand()),
                arguments.integer("days", 1, kMaxStatsDays).value_or(kDefaultStatsDays)});
  if (context.json()) {
    context.output().line(to_json(stats));
  } else {
    draw(context.output(), stats);
  }
  return 0;
}

}  // namespace

Command stats_command() {
  return {.name = "stats",
          .summary = "Draw a link's visits by day, referrer, browser, system, country and rule",
          .operand = "KEY",
          .options = {{"days", "N", "Cover this many days, today included (30)"}, domain_option()},
          .examples = {"shorty stats docs", "shorty stats docs --days 7 --json"},
          .run = run_stats};
}

}  // namespace shorty::cli
