#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "shorty/ids/decoding/decoder.h"

namespace shorty {

/// Decodes the IDs in a log that arrives in pieces of any size. It holds at most the start of one
/// line, and only so much of that, so its memory is bounded.
class LogDecoder {
 public:
  /// Gets all of the log, in order, up to the end of each ID before that ID's results.
  using TextSink = std::function<void(std::string_view text)>;
  /// Lines count from 1.
  using ResultSink = std::function<void(const DecodedId& decoded, std::int64_t line)>;

  LogDecoder(const IdDecoder& decoder, TextSink on_text, ResultSink on_result)
      : decoder_(decoder), on_text_(std::move(on_text)), on_result_(std::move(on_result)) {}

  /// Handles each line that is now whole.
  void add(std::string_view piece, UnixMs now);

  /// Handles a last line that has no end.
  void finish(UnixMs now) { decode_up_to(held_.size(), now); }

 private:
  void decode_up_to(std::size_t end, UnixMs now);
  void pass_on(std::size_t end);

  const IdDecoder& decoder_;
  const TextSink on_text_;
  const ResultSink on_result_;
  /// Before `done_` it has been handled, and is kept as the surroundings of what follows.
  std::string held_;
  std::size_t done_ = 0;
  std::int64_t line_ = 1;
};

/// What stands beside an ID in an annotated log: ` [TIME LAYOUT NAME=VALUE ...]`.
std::string annotation(const DecodedId& decoded, std::string_view time);

}  // namespace shorty
