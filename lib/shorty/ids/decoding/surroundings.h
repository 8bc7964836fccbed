#pragma once

#include <string_view>

#include "shorty/ids/decoding/id_text.h"

namespace shorty {

/// How much of what precedes a word can have a bearing on it: enough for a long URL.
inline constexpr std::size_t kSurroundingBytes = 300;

/// Whether `word` mixes its digits, or its capitals, as chance does and language does not.
bool looks_generated(std::string_view word);

/// What stands around a word in a log, and what that says about the word. It looks only a short
/// way, so each question takes constant time.
class Surroundings {
 public:
  enum class Label {
    none,
    /// Such as `order_id=`, or a place in a path.
    id,
    /// Such as `trace_id=`, whose numbers are drawn by chance.
    random_id,
    /// A time, a size, a hash or a secret.
    other
  };

  /// `word` is a part of `text`.
  Surroundings(std::string_view text, std::string_view word);

  [[nodiscard]] Label label() const;
  [[nodiscard]] LayoutHint hint() const;

  /// It has a sign, a decimal point or a unit.
  [[nodiscard]] bool is_quantity() const;
  /// It is a stretch of some longer base 64.
  [[nodiscard]] bool is_in_encoded_data() const;

  [[nodiscard]] std::string_view before() const { return before_; }

 private:
  std::string_view before_;
  std::string_view after_;
};

}  // namespace shorty
