#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cli/context.h"
#include "shorty/ids/decoding/decoder.h"

namespace shorty::cli {

/// Where in a log an ID was found.
struct LogPlace {
  /// Empty for standard input.
  std::string_view file;
  /// Zero for an ID that is from no log.
  std::int64_t line = 0;

  [[nodiscard]] std::string describe() const;
};

/// Prints decoded IDs as JSON, as drawings on a terminal, or as rows in a pipe.
class IdPrinter {
 public:
  IdPrinter(Context& context, const IdDecoder& decoder);

  /// `other_fits` names the layouts that it could be too, which only a terminal gets.
  void print(const DecodedId& decoded, const LogPlace& place, std::string_view other_fits = {});

  /// Prints what stands beside it in an annotated log.
  void annotate(const DecodedId& decoded, const LogPlace& place);

 private:
  [[nodiscard]] std::string time_text(const DecodedId& decoded) const;
  void print_json(const DecodedId& decoded, const LogPlace& place);
  void print_row(const DecodedId& decoded);
  void warn(const DecodedId& decoded, const LogPlace& place);

  Output& output_;
  const bool json_;
  const bool local_;
  const bool names_layout_;
  std::string row_;
  bool is_first_ = true;
  std::int64_t warnings_ = 0;
};

}  // namespace shorty::cli
