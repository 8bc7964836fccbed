#pragma once

#include <functional>
#include <string_view>

#include "shorty/ids/decoding/decoder.h"

namespace shorty {

struct FoundId {
  /// Its place in the scanned text.
  std::string_view text;
  RawId id;
};

/// Gives `sink` each ID in `text` from `start` on, in order; `decoder` can decode them all. It
/// leaves out what is more likely a time, a quantity, a hash or a word. The cost is linear.
void scan_for_ids(std::string_view text, std::size_t start, const IdDecoder& decoder, UnixMs now,
                  const std::function<void(const FoundId&)>& sink);

}  // namespace shorty
