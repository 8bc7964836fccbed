#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shorty/service/links/link_writer.h"
#include "shorty/service/service.h"
#include "shorty/transfer/import/crowded_targets.h"
#include "shorty/transfer/import/row_reader.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {

/// Puts rows into the store without overwriting anything.
class Placement {
 public:
  enum class Outcome {
    imported,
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

  Placement(Service& service, const std::string& actor, Store store = Store::real)
      : service_(service), actor_{actor, Role::admin}, store_(store) {}

  /// Gets the IDs and generated keys for that many rows, which a transaction cannot do itself.
  void stock_up(std::size_t rows, std::size_t rows_without_key);

  /// Call it at the start of each transaction, to which the calls below then belong.
  void begin(Tables& tables);

  Outcome place(ImportRow& row);

  /// Copies the links that decide a row's outcome from the real store to the scratch one.
  void copy_rivals(Tables& real, const ImportRow& row);

 private:
  std::int64_t domain_for(const ImportRow& row);
  void find_group(Link& link);
  Outcome place_keyless(ImportRow& row);
  Outcome place_keyed(ImportRow& row, const std::optional<Link>& deleted);
  Outcome add_keys(ImportRow& row, const Link& holder, const std::vector<std::string>& free_keys);
  bool add(Link& link);
  void add_visit_counts(std::int64_t link_id, std::vector<VisitCount>& counts);

  Service& service_;
  const Caller actor_;
  const Store store_;
  Spool ids_;
  Spool keys_;
  CrowdedTargets crowds_;
  /// The domains that rows have brought along, by host.
  StringMap<std::int64_t> new_domains_;
  Tables* tables_ = nullptr;
  std::optional<LinkWriter> writer_;
  CurrentRules::Rules rules_;
};

}  // namespace shorty
