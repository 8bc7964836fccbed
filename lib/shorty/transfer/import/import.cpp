#include "shorty/transfer/import/import.h"

#include <algorithm>
#include <deque>
#include <future>

#include "shorty/base/text/escape.h"
#include "shorty/transfer/import/placement.h"
#include "shorty/transfer/import/report_backlog.h"

namespace shorty {
namespace {

using Outcome = Placement::Outcome;

constexpr std::size_t kBatchBytes = std::size_t{16} * 1024 * 1024;

struct Batch {
  std::deque<ImportRow> rows;
  std::vector<std::string> notes;
  double progress = 0;
};

Batch read_batch(RowReader& reader) {
  Batch batch;
  for (std::size_t bytes = 0; bytes < kBatchBytes;) {
    std::optional<ImportRow> row = reader.next();
    if (!row) break;
    bytes += row->bytes;
    batch.rows.push_back(std::move(*row));
  }
  batch.notes = reader.notes().take();
  batch.progress = reader.progress();
  return batch;
}

bool needs_key(const ImportRow& row) { return !row.error && row.link.key().empty(); }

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
    const bool rehearsing = &destination != &service_;
    RowReader reader = open();
    Placement placement(destination, options_.actor,
                        rehearsing ? Placement::Store::scratch : Placement::Store::real);
    std::deque<ImportRow> rows;
    std::size_t bytes = 0;
    double progress = 0;
    std::future<Batch> next = std::async(std::launch::async, read_batch, std::ref(reader));
    for (bool started = false;;) {
      while (next.valid() && bytes < 3 * kBatchBytes / 2) {
        Batch batch = next.get();
        if (!batch.rows.empty())
          next = std::async(std::launch::async, read_batch, std::ref(reader));
        for (const std::string& note : batch.notes) listener_.warn(note);
        for (; !batch.rows.empty(); batch.rows.pop_front()) {
          bytes += rows.emplace_back(std::move(batch.rows.front())).bytes;
        }
        progress = batch.progress;
      }
      if (rows.empty()) return summary_;
      std::vector<Outcome> outcomes(1, Outcome::rejected);
      if (!rows.front().error) {
        if (!rehearsing && !std::exchange(started, true)) listener_.starts_writing();
        outcomes = place_some(destination, placement, rows);
      }
      for (const Outcome outcome : outcomes) {
        report(rows.front(), outcome, listener_);
        bytes -= rows.front().bytes;
        rows.pop_front();
      }
      listener_.progress(progress, summary_);
    }
  }

  /// Places all rows in one transaction. Empty, with nothing reported, if a row is malformed.
  std::optional<ImportSummary> run_at_once() {
    std::size_t rows = 0;
    std::size_t rows_without_key = 0;
    for (RowReader reader = open(); const auto row = reader.next();) {
      if (row->error) return std::nullopt;
      rows_without_key += needs_key(*row) ? 1U : 0U;
      if (++rows % kProgressRows == 0) listener_.progress(reader.progress() / 4, summary_);
    }
    if (rows == 0) return std::nullopt;
    listener_.starts_writing();
    Placement placement(service_, options_.actor);
    placement.stock_up(rows, rows_without_key);
    ReportBacklog backlog(listener_);
    backlog.relay_during([&] {
      try {
        service_.store().write_in(WriteScope::links,
                                  [&](Tables& tables) { place_all(tables, placement, backlog); });
      } catch (const Error&) {
        if (!undoing_) throw;
      }
    });
    return summary_;
  }

 private:
  static constexpr std::size_t kProgressRows = 16'384;

  RowReader open() { return {source_, options_, *rules_, clock_.now()}; }

  std::vector<Outcome> place_some(Service& destination, Placement& placement,
                                  std::deque<ImportRow>& rows) {
    const bool rehearsing = &destination != &service_;
    placement.stock_up(
        rows.size(), static_cast<std::size_t>(std::count_if(rows.begin(), rows.end(), needs_key)));
    if (!rehearsing && committed_) clock_.sleep_ms(Pace::kGapMs);
    std::vector<Outcome> outcomes;
    std::int64_t worked_ms = 0;
    std::int64_t started_ms = 0;
    const auto work = [&](Tables& tables, Tables* real) {
      started_ms = clock_.steady_ms();
      placement.begin(tables);
      for (auto row = rows.begin(); row != rows.end() && worked_ms < pace_.work_ms(); ++row) {
        if (real != nullptr) placement.copy_rivals(*real, *row);
        const Outcome outcome = placement.place(*row);
        if (outcome == Outcome::out_of_stock) break;
        outcomes.push_back(outcome);
        worked_ms = clock_.steady_ms() - started_ms;
      }
    };
    destination.store().write_in(WriteScope::links, [&](Tables& tables) {
      if (!rehearsing) return work(tables, nullptr);
      service_.store().read([&](Tables& real) { work(tables, &real); });
    });
    pace_.learn(worked_ms, clock_.steady_ms() - started_ms - worked_ms);
    committed_ = true;
    return outcomes;
  }

  void place_all(Tables& tables, Placement& placement, ReportBacklog& backlog) {
    placement.begin(tables);
    RowReader reader = open();
    for (std::size_t count = 1; auto row = reader.next(); ++count) {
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
    if (outcome == Outcome::unchanged) ++summary_.unchanged;
    if (outcome == Outcome::imported) ++summary_.imported;
    if (outcome == Outcome::imported && !row.warning.empty()) {
      listener.warn(fmt::format("line {}: {} {}", row.line, quote(row.link.key()), row.warning));
    }
    if (!row.error) return;
    ++summary_.rejected;
    const std::string item = row.item == 0 ? "" : fmt::format("item {}: ", row.item);
    listener.rejected(row.line, Error(row.error->code(), item + row.error->what()));
  }

  Service& service_;
  Clock& clock_;
  const CurrentRules::Rules rules_;
  const ByteSource& source_;
  ImportOptions options_;
  ImportListener& listener_;
  ImportSummary summary_;
  Pace pace_;
  bool committed_ = false;
  bool undoing_ = false;
};

}  // namespace

ImportSummary import_links(Service& service, Store& scratch, const ByteSource& source,
                           const ImportOptions& options, ImportListener& listener) {
  Import run(service, source, options, listener);
  if (!options.strict && !options.dry_run) return run.run_in_steps(service);
  std::optional<ImportSummary> summary = options.dry_run ? std::nullopt : run.run_at_once();
  if (!summary) {
    Service rehearsal(scratch, service.clock(), {.targets = TargetRules()});
    summary = run.run_in_steps(rehearsal);
  }
  if (options.strict && summary->rejected > 0) summary->imported = 0;
  return *summary;
}

}  // namespace shorty
