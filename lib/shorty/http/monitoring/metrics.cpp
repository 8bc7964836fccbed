#include "shorty/http/monitoring/metrics.h"

#include <fmt/core.h>

#include <algorithm>

#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

void describe(std::string& text, std::string_view name, std::string_view type,
              std::string_view help) {
  text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

std::string label_value(std::string_view text) {
  std::string escaped;
  for (const char c : escape_controls(text)) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

double seconds(std::int64_t microseconds) { return static_cast<double>(microseconds) / 1e6; }

}  // namespace

std::size_t RequestMetrics::add_route(std::string_view name) {
  for (std::size_t i = 0; i < routes_.size(); ++i) {
    if (routes_[i].name == name) return i;
  }
  routes_.emplace_back().name = name;
  return routes_.size() - 1;
}

void RequestMetrics::record(std::size_t route, int status, std::int64_t duration_us) {
  Route& counts = routes_[route];
  ++counts.by_status.at(static_cast<std::size_t>(std::clamp(status - kFirstStatus, 0, 399)));
  const auto* bucket = std::lower_bound(kBucketsUs.begin(), kBucketsUs.end(), duration_us);
  ++counts.by_duration.at(static_cast<std::size_t>(bucket - kBucketsUs.begin()));
  counts.total_us += duration_us;
}

void RequestMetrics::write(std::string& text) const {
  constexpr std::string_view kRequests = "shorty_http_requests_total";
  constexpr std::string_view kDuration = "shorty_http_request_duration_seconds";
  describe(text, kRequests, "counter", "Requests answered, by route and status.");
  for (const Route& route : routes_) {
    int status = kFirstStatus;
    for (const std::int64_t count : route.by_status) {
      if (count > 0) {
        text += fmt::format("{}{{route=\"{}\",status=\"{}\"}} {}\n", kRequests, route.name, status,
                            count);
      }
      ++status;
    }
  }
  describe(text, kDuration, "histogram", "Time from a whole request to its reply, by route.");
  for (const Route& route : routes_) {
    std::string lines;
    std::int64_t count = 0;
    for (std::size_t i = 0; i < route.by_duration.size(); ++i) {
      count += route.by_duration.at(i);
      lines += fmt::format(
          "{}_bucket{{route=\"{}\",le=\"{}\"}} {}\n", kDuration, route.name,
          i < kBucketsUs.size() ? fmt::format("{}", seconds(kBucketsUs.at(i))) : "+Inf", count);
    }
    if (count == 0) continue;
    text += lines + fmt::format("{0}_sum{{route=\"{1}\"}} {2}\n{0}_count{{route=\"{1}\"}} {3}\n",
                                kDuration, route.name, seconds(route.total_us), count);
  }
  for (const Source& source : sources_) source(text);
}

void write_metric(std::string& text, std::string_view name, std::string_view help,
                  std::int64_t value) {
  describe(text, name, name.ends_with("_total") ? "counter" : "gauge", help);
  text += fmt::format("{} {}\n", name, value);
}

void write_metric(std::string& text, std::string_view name, std::string_view help,
                  std::string_view label,
                  const std::vector<std::pair<std::string_view, std::int64_t>>& samples) {
  describe(text, name, name.ends_with("_total") ? "counter" : "gauge", help);
  for (const auto& [which, value] : samples) {
    text += fmt::format("{}{{{}=\"{}\"}} {}\n", name, label, label_value(which), value);
  }
}

}  // namespace shorty
