#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace shorty {

/// A Bloom filter of the *grams* of some text, which are its runs of four bytes. Its bytes are
/// stored, so neither its size nor its hash can change.
class GramSet {
 public:
  /// Four rows with this much just fill a page of SQLite's.
  static constexpr std::size_t kBytes = 992;
  static constexpr std::size_t kGramBytes = 4;

  GramSet() = default;
  /// From bytes(). Any other length gives the empty set.
  explicit GramSet(std::string_view stored) {
    if (stored.size() == kBytes) std::memcpy(words_.data(), stored.data(), kBytes);
  }

  void add(std::string_view text) {
    auto* bytes = reinterpret_cast<unsigned char*>(words_.data());
    std::uint32_t gram = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      gram = gram << 8U | static_cast<unsigned char>(text[i]);
      if (i + 1 < kGramBytes) continue;
      const std::uint64_t bit = (gram * 0x9E3779B97F4A7C15U >> 32U) * (kBytes * 8) >> 32U;
      bytes[bit / 8] |= static_cast<unsigned char>(1U << bit % 8);
    }
  }

  void add(const GramSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  }

  [[nodiscard]] bool includes(const GramSet& other) const {
    return std::equal(words_.begin(), words_.end(), other.words_.begin(),
                      [](std::uint64_t own, std::uint64_t wanted) { return (wanted & ~own) == 0; });
  }

  /// The chance that it seems to have any one gram.
  [[nodiscard]] int percent_full() const {
    int bits = 0;
    for (const std::uint64_t word : words_) bits += std::popcount(word);
    return bits * 100 / static_cast<int>(kBytes * 8);
  }

  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(words_.data()), kBytes};
  }

 private:
  std::array<std::uint64_t, kBytes / 8> words_{};
};

}  // namespace shorty
