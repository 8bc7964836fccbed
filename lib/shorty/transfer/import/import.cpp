#include "shorty/transfer/import/import.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/escape.h"
#include "shorty/transfer/import/placement.h"
#include "shorty/transfer/import/report_backlog.h"
#include "shorty/transfer/import/row_queue.h"
#include "shorty/transfer/import/row_rights.h"

namespace shorty {
namespace {

using Outcome = Placement::Outcome;

/// How long a transaction may work, so that with its commit it holds the store for kHoldMs.
/// A server's create may have to wait for two.
class Pace {
 public:
  [[nodiscard]] std::int64_t work_ms() const { return work_ms_; }

  /// About half of the time after the work is a checkpoint, which holds nobody up.
  void learn(std::int64_t worked_ms, std::int64_t after_ms) {
    const std::int64_t fitting = kHoldMs * (worked_ms + 1) / (worked_ms + 1 + after_ms / 2);
    work_ms_ = std::max(std::min(fitting, 2 * work_ms_), kHoldMs / 20);
  }

  /// Long enough for a waiting writer to notice, and to commit twice.
  static constexpr std::int64_t kGapMs = 12;

  /// Each commit rewrites most pages of the indexes, so with nobody waiting the work goes on for
  /// this much of ImportRow::bytes. A limit of time would give a busy machine even more to write.
  static constexpr std::size_t kAloneBytes = std::size_t{256} * 1024 * 1024;

  /// How long a transaction waits for more rows.
  static constexpr std::int64_t kLongestReadMs = 100;

 private:
  static constexpr std::int64_t kHoldMs = 450;
  std::int64_t work_ms_ = kHoldMs / 2;
};

class Import {
 public:
  Import(Service& service, const ByteSource& source, ImportOptions options,
         ImportListener& listener)
      : service_(service),
        clock_(service.clock()),
        rules_(service.rules().read()),
        source_(source),
        options_(std::move(options)),
        listener_(listener) {
    options_.shared |= service.shares_by_default();
  }

  /// Places the rows in `destination`, a transaction at a time, while the next ones are read.
  ImportSummary run_in_steps(Service& destination) {
    rehearsing_ = &destination != &service_;
    RowReader reader = open();
    Placement placement(destination, options_,
                        rehearsing_ ? Placement::Store::scratch : Placement::Store::real);
    RowQueue rows(reader);
    ReportBacklog backlog(listener_);
    for (bool started = false;;) {
      const ImportRow* row = rows.front();
      for (const std::string& note : rows.take_notes()) listener_.warn(note);
      if (row == nullptr) return summary_;
      if (row->error) {
        report(*row, Outcome::rejected, listener_);
        rows.pop();
      } else {
        if (!rehearsing_ && !std::exchange(started, true)) listener_.starts_writing();
        place_some(destination, placement, rows, backlog);
        backlog.relay();
      }
      listener_.progress(rows.progress(), summary_);
    }
  }

  /// Places all rows in one transaction. Empty, with nothing reported, if a row is malformed.
  std::optional<ImportSummary> run_at_once() {
    std::size_t rows = 0;
    std::size_t rows_without_key = 0;
    for (RowReader reader = open(); const auto row = reader.next();) {
      if (row->error) return std::nullopt;
      rows_without_key += row->needs_key() ? 1U : 0U;
      if (++rows % kProgressRows == 0) listener_.progress(reader.progress() / 4, summary_);
    }
    if (rows == 0) return std::nullopt;
    listener_.starts_writing();
    Placement placement(service_, options_);
    placement.stock_up(rows, rows_without_key);
    ReportBacklog backlog(listener_);
    backlog.relay_during([&] {
      try {
        service_.store().write_in(WriteScope::links,
                                  [&](Tables& tables) { place_all(tables, placement, backlog); });
        placement.report_changes();
      } catch (const Error&) {
        if (!undoing_) throw;
      }
    });
    return summary_;
  }

 private:
  static constexpr std::size_t kProgressRows = 16'384;

  RowReader open() { return {source_, options_, *rules_, clock_.now()}; }

  [[nodiscard]] bool is_alone() const { return options_.is_alone && options_.is_alone(); }

  /// One transaction. What it reports must be passed on only once it has been committed.
  void place_some(Service& destination, Placement& placement, RowQueue& rows,
                  ImportListener& reports) {
    constexpr std::size_t kRowsBetweenLooks = 64;
    const RowQueue::Outlook outlook = rows.outlook(2 * most_placed_);
    placement.stock_up(outlook.rows, outlook.rows_without_key);
    if (!rehearsing_ && committed_ && !is_alone()) clock_.sleep_ms(Pace::kGapMs);
    std::int64_t worked_ms = 0;
    std::int64_t started_ms = 0;
    std::size_t bytes = 0;
    bool was_alone = false;
    const auto work = [&](Tables& tables, Tables* real) {
      started_ms = clock_.steady_ms();
      placement.begin(tables);
      for (std::size_t placed = 1; ImportRow* row = rows.front(); ++placed) {
        for (const std::string& note : rows.take_notes()) reports.warn(note);
        check_rights(real != nullptr ? *real : tables, options_.caller, *row, clock_.now());
        if (real != nullptr) placement.copy_rivals(*real, *row, rows.later_rows());
        const Outcome outcome = placement.place(*row, rows.later_rows());
        if (outcome == Outcome::out_of_stock) break;
        report(*row, outcome, reports);
        bytes += row->bytes;
        rows.pop();
        most_placed_ = std::max(most_placed_, placed);
        // The reader may be passing over millions of rows, or looking ahead through the file.
        if (!rows.is_ready_within(Pace::kLongestReadMs)) break;
        worked_ms = clock_.steady_ms() - started_ms;
        if (worked_ms < pace_.work_ms() || (was_alone && placed % kRowsBetweenLooks != 0)) continue;
        was_alone = bytes < Pace::kAloneBytes && !rehearsing_ && is_alone();
        if (!was_alone) break;
      }
    };
    destination.store().write_in(WriteScope::links, [&](Tables& tables) {
      if (!rehearsing_) return work(tables, nullptr);
      service_.store().read([&](Tables& real) { work(tables, &real); });
    });
    pace_.learn(worked_ms, clock_.steady_ms() - started_ms - worked_ms);
    placement.report_changes();
    committed_ = true;
  }

  void place_all(Tables& tables, Placement& placement, ReportBacklog& backlog) {
    placement.begin(tables);
    RowReader reader = open();
    for (std::size_t count = 1; auto row = reader.next(); ++count) {
      check_rights(tables, options_.caller, *row, clock_.now());
      const Outcome outcome = placement.place(*row);
      if (outcome == Outcome::out_of_stock) {
        fail(ErrorCode::unavailable, "the keys taken for this import ran out; run it again");
      }
      report(*row, outcome, backlog);
      if (count % kProgressRows == 0) backlog.progress((1 + 3 * reader.progress()) / 4, summary_);
    }
    for (const std::string& note : reader.notes().take()) backlog.warn(note);
    undoing_ = summary_.rejected > 0;
    if (undoing_) fail(ErrorCode::conflict, "a row was rejected");
  }

  void report(const ImportRow& row, Outcome outcome, ImportListener& listener) {
    if (outcome == Outcome::merged) return;
    if (outcome == Outcome::unchanged) ++summary_.unchanged;
    if (outcome == Outcome::imported) ++summary_.imported;
    if (outcome == Outcome::updated) ++summary_.updated;
    if (row.error) {
      ++summary_.rejected;
      const std::string item = row.item == 0 ? "" : fmt::format("item {}: ", row.item);
      listener.rejected(row.line, Error(row.error->code(), item + row.error->what()));
    } else if (!row.warning.empty()) {
      listener.warn(fmt::format("line {}: {} {}", row.line, quote(row.link.key()), row.warning));
    }
    if (options_.lists_rows) listener.placed(result_of(row, outcome));
  }

  [[nodiscard]] RowResult result_of(const ImportRow& row, Outcome outcome) const {
    constexpr std::array<const char*, 4> kNames{"imported", "updated", "unchanged", "rejected"};
    RowResult result{row.line, kNames.at(static_cast<std::size_t>(outcome)), "", row.link.target,
                     row.error ? row.error->what() : row.warning};
    if (row.error || (rehearsing_ && !row.has_key)) return result;
    const Domains::Entry* domain = rules_->domains().with_id(row.link.domain_id);
    if (row.new_domain) {
      result.short_url = BaseUrl(row.new_domain->url).short_url(row.link.key());
    } else if (domain != nullptr) {
      result.short_url = domain->base_url.short_url(row.link.key());
    }
    return result;
  }

  Service& service_;
  Clock& clock_;
  const CurrentRules::Rules rules_;
  const ByteSource& source_;
  ImportOptions options_;
  ImportListener& listener_;
  ImportSummary summary_;
  Pace pace_;
  std::size_t most_placed_ = 16'384;
  bool rehearsing_ = false;
  bool committed_ = false;
  bool undoing_ = false;
};

}  // namespace

ImportSummary import_links(Service& service, Store& scratch, const ByteSource& source,
                           const ImportOptions& options, ImportListener& listener) {
  const auto has_user = [&] {
    bool found = false;
    service.store().read([&](Tables& tables) {
      found = tables.accounts.user(accept_user_name(options.user)).has_value();
    });
    return found;
  };
  const bool names_new_user = options.user != options.caller.user && !has_user();
  Import run(service, source, options, listener);
  std::optional<ImportSummary> summary;
  if (!options.dry_run) summary = options.strict ? run.run_at_once() : run.run_in_steps(service);
  if (names_new_user && has_user()) listener.warn(new_user_warning(options.user));
  if (!summary) {
    Service rehearsal(scratch, service.clock(), {.targets = TargetRules()});
    summary = run.run_in_steps(rehearsal);
  }
  if (options.strict && summary->rejected > 0) summary->imported = summary->updated = 0;
  return *summary;
}

}  // namespace shorty
