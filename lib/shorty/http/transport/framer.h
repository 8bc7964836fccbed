#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shorty/http/transport/request_head.h"

namespace shorty {

inline constexpr std::size_t kMaxLineBytes = 8192;
inline constexpr std::size_t kMaxHeadBytes = 32'768;
inline constexpr std::size_t kMaxHeaders = 100;
inline constexpr std::size_t kMaxBodyBytes = 1'048'576;

/// Cuts a stream of bytes into requests, one at a time, and enforces every size limit.
class Framer {
 public:
  enum class State { idle, in_head, in_body, complete, refused };

  /// Removes from `input` what belongs to the current request.
  void feed(std::string_view& input);

  [[nodiscard]] State state() const { return state_; }

  /// Valid once complete.
  [[nodiscard]] Request& request() { return request_; }
  [[nodiscard]] const Request& request() const { return request_; }
  /// Valid once refused.
  [[nodiscard]] const Refusal& refusal() const { return refusal_; }

  /// True once for a request whose sender waits for `100 Continue`.
  [[nodiscard]] bool take_continue();

  [[nodiscard]] std::size_t held_bytes() const { return head_.capacity() + body_.capacity(); }

  /// Gets ready for the next request.
  void reset();

 private:
  enum class BodyPart { data, chunk_size, chunk_end, trailer };

  bool take_line(std::string_view& input, std::string& text, std::size_t line_start, int status);
  void feed_head(std::string_view& input);
  void start_body();
  void feed_body(std::string_view& input);
  void read_chunk_line(std::string_view line);
  void complete();
  void refuse(const Refusal& refusal);

  State state_ = State::idle;
  Request request_;
  Refusal refusal_;
  std::string head_;
  std::size_t line_start_ = 0;
  std::size_t lines_ = 0;
  BodyFraming framing_;
  BodyPart part_ = BodyPart::data;
  std::string body_;
  std::string chunk_line_;
  /// Of chunk extensions and trailers, which are read and dropped.
  std::size_t dropped_bytes_ = 0;
};

}  // namespace shorty
