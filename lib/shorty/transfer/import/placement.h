#pragma once

#include "shorty/service/service.h"
#include "shorty/transfer/import/row_reader.h"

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

  explicit Placement(Service& service) : service_(service), now_(service.clock().now()) {}

  /// Gets the IDs and generated keys for that many rows, which a transaction cannot do itself.
  void stock_up(std::size_t rows, std::size_t rows_without_key);

  Outcome place(Tables& tables, ImportRow& row);

  /// Copies the links that decide a row's outcome, so that it can be placed in a scratch store.
  void copy_rivals(Tables& from, Tables& to, const ImportRow& row);

 private:
  Outcome place_keyless(Tables& tables, ImportRow& row);
  Outcome place_keyed(Tables& tables, ImportRow& row);
  void insert(Tables& tables, const Link& link);

  Service& service_;
  const UnixMs now_;
  Spool ids_;
  Spool keys_;
  std::string known_user_;
};

}  // namespace shorty
