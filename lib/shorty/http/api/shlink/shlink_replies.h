#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "shorty/base/error.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/http/routing/replies.h"
#include "shorty/stats/visits.h"

namespace shorty {

/// A failure as Shlink tells it. Its clients go by the code and the extra members.
class ShlinkProblem : public std::exception {
 public:
  ShlinkProblem(int status, std::string_view code, std::string_view title, std::string_view detail,
                JsonWriter extra = {});
  /// For a failure that has no code of its own there.
  explicit ShlinkProblem(const Error& error);

  [[nodiscard]] const char* what() const noexcept override { return json_.c_str(); }
  void send(Response& response) const;

 private:
  int status_;
  std::string json_;
};

ShlinkProblem no_such_shlink_domain(const Error& error, std::string_view authority);
ShlinkProblem no_such_shlink_tag(const Error& error, std::string_view tag);

/// `2026-01-02T03:04:05+00:00`, or empty text for none.
std::string shlink_time(std::optional<UnixMs> time);

std::string visits_summary(VisitTotals totals);

}  // namespace shorty
