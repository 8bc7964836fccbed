#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "shorty/ids/allocation/id_store.h"
#include "shorty/ids/allocation/range_service.h"
#include "shorty/ids/decoding/layout.h"
#include "shorty/ids/id_request.h"

namespace shorty {

/// What a process uses where a request is silent.
struct IdSettings {
  int datacenter = 0;
  /// Empty to lease one.
  std::optional<int> machine;
  std::optional<UnixMs> epoch;
  /// How many of a counter's values to reserve at once; see RangeAllocator.
  std::int64_t range_size = 1;
  /// For the counters whose order means nothing: those of keys and `random` IDs. Null for none.
  RangeService* range_service = nullptr;
  /// Those that callers may decode by.
  std::vector<Layout> named_layouts;
};

/// Issues IDs of every scheme, keeping a generator for each machine and counter in use. The store
/// is touched only by the schemes that need it. Thread-safe.
class IdIssuer {
 public:
  IdIssuer(IdStore& store, Clock& clock, const IdSettings& settings);
  ~IdIssuer();

  /// Throws Error(invalid) for a bad request, and Error(unavailable) if the store or the clock
  /// fails or a counter is exhausted.
  void issue(const IdRequest& request, const IdSink& sink);

  /// Whether the counter that `request` names has been used.
  [[nodiscard]] bool has_counter(const IdRequest& request);

  /// Rising Snowflake IDs on the default epoch, whatever the settings say.
  [[nodiscard]] std::vector<std::int64_t> link_ids(std::size_t count);

  /// Of the Snowflake IDs whose request names none.
  [[nodiscard]] UnixMs epoch() const;

  [[nodiscard]] const std::vector<Layout>& named_layouts() const;

  /// Keeps this process's machine number through a quiet time.
  void keep_lease();

 private:
  class Generators;
  std::unique_ptr<Generators> generators_;
};

}  // namespace shorty
