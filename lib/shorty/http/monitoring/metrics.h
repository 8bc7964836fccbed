#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

/// Counts requests by route and status, and times them.
class RequestMetrics {
 public:
  /// Not thread-safe, so add every route first. Returns the route's number.
  std::size_t add_route(std::string_view name);

  /// Appends the metrics of a part that requests know nothing of. Add these first too.
  using Source = std::function<void(std::string& text)>;
  void add_source(Source source) { sources_.push_back(std::move(source)); }

  /// Thread-safe, as is write.
  void record(std::size_t route, int status, std::int64_t duration_us);

  /// Appends Prometheus's text format.
  void write(std::string& text) const;

 private:
  static constexpr std::array<std::int64_t, 11> kBucketsUs{
      100, 500, 1000, 5000, 10'000, 25'000, 50'000, 100'000, 250'000, 1'000'000, 5'000'000};
  static constexpr int kFirstStatus = 200;

  struct Route {
    std::string name;
    std::array<std::atomic<std::int64_t>, 400> by_status{};
    std::array<std::atomic<std::int64_t>, kBucketsUs.size() + 1> by_duration{};
    std::atomic<std::int64_t> total_us{0};
  };

  std::deque<Route> routes_;
  std::vector<Source> sources_;
};

/// Appends a metric that has one sample. A name that ends in `_total` is a counter.
void write_metric(std::string& text, std::string_view name, std::string_view help,
                  std::int64_t value);

/// The same, with a sample for each value of one label.
void write_metric(std::string& text, std::string_view name, std::string_view help,
                  std::string_view label,
                  const std::vector<std::pair<std::string_view, std::int64_t>>& samples);

}  // namespace shorty
