#pragma once

#include <functional>

#include "shorty/accounts/accounts.h"
#include "shorty/base/error.h"
#include "shorty/service/service.h"
#include "shorty/transfer/import/read_options.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {

struct ImportOptions : ReadOptions {
  Caller caller;
  /// Changes the existing links to match their rows.
  bool update = false;
  /// Tells the listener the result of every row.
  bool lists_rows = false;
  /// Writes nothing unless every row is good.
  bool strict = false;
  /// Reports what would happen, and writes nothing.
  bool dry_run = false;
  /// Whether nobody else has the store open, in which case commits can be few. May be null.
  std::function<bool()> is_alone;
};

struct ImportSummary {
  std::int64_t imported = 0;
  std::int64_t unchanged = 0;
  std::int64_t rejected = 0;
  std::int64_t updated = 0;

  [[nodiscard]] std::int64_t rows() const { return imported + unchanged + rejected + updated; }
};

struct RowResult {
  std::int64_t line = 0;
  /// `imported`, `updated`, `unchanged` or `rejected`.
  std::string result;
  /// Empty for a row that was rejected, or whose key is yet to be generated.
  std::string short_url;
  std::string target;
  /// Why it was rejected, or its warning.
  std::string message;
};

/// Hears of an import as it goes, on the caller's thread. It may block: the write lock never waits
/// for it.
class ImportListener {
 public:
  virtual ~ImportListener() = default;

  virtual void rejected(std::int64_t line, const Error& error) = 0;
  /// Something was not carried over, or was assumed.
  virtual void warn(std::string_view message) = 0;
  /// If the options ask for it. In a strict import, the row may yet be taken back.
  virtual void placed(const RowResult& row) = 0;
  /// `share` of the file is read, from 0 to 1.
  virtual void progress(double share, const ImportSummary& so_far) = 0;
  /// Comes once, before the store is first written.
  virtual void starts_writing() {}
};

/// Adds the links in `source` to the service's store. Nothing is overwritten unless it is an
/// update, and a repeat adds nothing. Unless it is strict, it commits in steps that keep other
/// writers waiting briefly. `scratch` is an empty store to rehearse in. Throws Error(invalid) if
/// the file as a whole cannot be read, and Error(unavailable) as the store does.
ImportSummary import_links(Service& service, Store& scratch, const ByteSource& source,
                           const ImportOptions& options, ImportListener& listener);

}  // namespace shorty
