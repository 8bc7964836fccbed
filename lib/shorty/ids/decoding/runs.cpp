#include "shorty/ids/decoding/runs.h"

#include <endian.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

// A scan spends most of its time here, so the text is tested a block at a time.

namespace shorty {
namespace {

constexpr std::size_t kBlockBytes = 64;

using Bytes = std::uint8_t __attribute__((vector_size(16)));

/// is_run_character for each of 16 characters, as a bit.
inline std::uint64_t sixteen_run_bits(const char* characters) {
  Bytes c;
  std::memcpy(&c, characters, sizeof c);
  const auto belongs = ((c | 0x20) - 'a' < 26) | (c - '0' < 10) | (c == '-') | (c == '_');
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(belongs & 1);
  // The product gathers the low bit of each byte in its top byte.
  const auto gather = [](std::uint64_t half) {
    return le64toh(half) * 0x0102'0408'1020'4080U >> 56U;
  };
  return gather(halves[0]) | gather(halves[1]) << 8U;
}

std::uint64_t block_run_bits(const char* block) {
  return sixteen_run_bits(block) | sixteen_run_bits(block + 16) << 16U |
         sixteen_run_bits(block + 32) << 32U | sixteen_run_bits(block + 48) << 48U;
}

/// Bit `i` says whether the character at `start + i` belongs to a run.
std::uint64_t run_bits(std::string_view text, std::size_t start) {
  if (text.size() - start >= kBlockBytes) return block_run_bits(&text[start]);
  std::array<char, kBlockBytes> last{};
  text.copy(last.data(), kBlockBytes, start);
  return block_run_bits(last.data());
}

/// Keeps the bits at which kShortestId set bits in a row begin.
std::uint64_t long_enough(std::uint64_t bits) {
  static_assert(kShortestId == 10);
  const std::uint64_t two = bits & bits >> 1U;
  const std::uint64_t four = two & two >> 2U;
  return four & four >> 4U & two >> 8U;
}

}  // namespace

std::string_view next_run(std::string_view text, std::size_t start) {
  // Blocks overlap, so that a run at the end of one is seen in the next.
  for (; start < text.size(); start += kBlockBytes - kShortestId + 1) {
    const std::uint64_t bits = run_bits(text, start);
    const auto offset = static_cast<std::size_t>(std::countr_zero(long_enough(bits)));
    if (offset == kBlockBytes) continue;
    const std::size_t first = start + offset;
    std::size_t end = first + static_cast<std::size_t>(std::countr_one(bits >> offset));
    while (end == start + kBlockBytes) {
      start = end;
      end += static_cast<std::size_t>(std::countr_one(run_bits(text, start)));
    }
    return text.substr(first, end - first);
  }
  return {};
}

}  // namespace shorty
