#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shorty/service/links/link_writer.h"
#include "shorty/service/service.h"
#include "shorty/transfer/import/crowded_targets.h"
#include "shorty/transfer/import/import.h"
#include "shorty/transfer/import/new_targets.h"
#include "shorty/transfer/import/row_reader.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {

/// Puts rows into the store. It changes an existing link only if it is told to update.
class Placement {
 public:
  enum class Outcome {
    imported,
    updated,
    unchanged,
    /// The row's `error` says why.
    rejected,
    /// It only continued the row before.
    merged,
    /// Nothing was written. Stock up and place it again.
    out_of_stock,
  };

  /// A rehearsal is in a scratch store, which borrows the real one's numbers for its domains.
  enum class Store { real, scratch };

  Placement(Service& service, const ImportOptions& options, Store store = Store::real)
      : service_(service),
        options_(options),
        store_(store),
        actor_(store == Store::real ? options.caller : Caller{options.caller.user, Role::admin}) {}

  /// Gets the IDs and generated keys for that many rows, which a transaction cannot do itself.
  void stock_up(std::size_t rows, std::size_t rows_without_key);

  /// Call it at the start of each transaction, to which the calls below then belong.
  void begin(Tables& tables);

  /// A row that is not rejected then has the keys of its link. Its warning is only for that
  /// outcome.
  Outcome place(ImportRow& row, std::span<const ImportRow> later_rows = {});

  /// Call it after each commit.
  void report_changes() const { service_.report_change(writer_.value().stale_keys()); }

  /// Copies the links that decide a row's outcome from the real store to the scratch one.
  void copy_rivals(Tables& real, const ImportRow& row, std::span<const ImportRow> later_rows);

 private:
  std::int64_t domain_for(const ImportRow& row);
  void find_group(Link& link);
  Outcome place_keyless(ImportRow& row, std::span<const ImportRow> later_rows);
  Outcome place_keyed(ImportRow& row, const std::optional<Link>& deleted);
  Outcome add_keys(ImportRow& row, const Link& holder, const std::vector<std::string>& free_keys);
  Outcome update(ImportRow& row, const Link& holder, const std::vector<std::string>& free_keys);
  bool add(Link& link);
  void note_added(const Link& link);
  void add_visit_counts(std::int64_t link_id, std::vector<VisitCount>& counts);

  Service& service_;
  const ImportOptions& options_;
  const Store store_;
  /// A scratch store has other IDs for its users.
  const Caller actor_;
  Spool ids_;
  Spool keys_;
  CrowdedTargets crowds_;
  NewTargets new_targets_{crowds_};
  /// The same of the real store, in a rehearsal.
  NewTargets new_real_targets_{crowds_};
  /// In an update, the links that earlier rows stood for.
  boost::unordered_flat_set<std::int64_t> settled_;
  /// The domains that rows have brought along, by host.
  StringMap<std::int64_t> new_domains_;
  Tables* tables_ = nullptr;
  std::optional<LinkWriter> writer_;
  CurrentRules::Rules rules_;
};

}  // namespace shorty
