#include "shorty/http/transport/framer.h"

#include <algorithm>
#include <utility>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::string_view kLineEnd = "\r\n";
constexpr Refusal kBodyTooLarge{413, "the body is over the limit of 1 MiB"};

}  // namespace

void Framer::feed(std::string_view& input) {
  while (!input.empty() && state_ != State::complete && state_ != State::refused) {
    if (state_ == State::in_body) {
      feed_body(input);
    } else {
      feed_head(input);
    }
  }
}

/// Appends input up to the end of a line, and returns whether it got there.
bool Framer::take_line(std::string_view& input, std::string& text, std::size_t line_start,
                       int status) {
  const std::size_t newline = input.find('\n');
  const std::size_t size = newline == std::string_view::npos ? input.size() : newline + 1;
  if (text.size() - line_start + size > kMaxLineBytes + kLineEnd.size()) {
    refuse({status, "a line of the request is over the limit of 8 KiB"});
    return false;
  }
  text += input.substr(0, size);
  input.remove_prefix(size);
  if (newline == std::string_view::npos) return false;
  if (text.size() - line_start >= kLineEnd.size() && text[text.size() - 2] == '\r') return true;
  refuse({400, "a line of the request does not end in CRLF"});
  return false;
}

void Framer::feed_head(std::string_view& input) {
  state_ = State::in_head;
  // A TLS handshake or other binary input may never send the end of a line.
  if (head_.empty() && !is_letter(input.front()) && input.front() != '\r') {
    return refuse({400, "this is not an HTTP request"});
  }
  const bool has_line = take_line(input, head_, line_start_, lines_ == 0 ? 414 : 431);
  if (!has_line) return;
  if (head_.size() > kMaxHeadBytes) return refuse({431, "the head is over the limit of 32 KiB"});
  if (head_.size() - line_start_ > kLineEnd.size()) {
    line_start_ = head_.size();
    if (++lines_ > kMaxHeaders + 1) refuse({431, "the request is over the limit of 100 headers"});
  } else if (lines_ > 0) {
    start_body();
  } else {
    // Some clients send an empty line after a body.
    head_.clear();
    state_ = State::idle;
  }
}

void Framer::start_body() {
  if (const auto refusal = read_request_head(head_, request_, framing_)) return refuse(*refusal);
  if (framing_.length > kMaxBodyBytes) return refuse(kBodyTooLarge);
  if (!framing_.chunked && framing_.length == 0) return complete();
  state_ = State::in_body;
  part_ = framing_.chunked ? BodyPart::chunk_size : BodyPart::data;
}

void Framer::feed_body(std::string_view& input) {
  if (part_ != BodyPart::data) {
    if (!take_line(input, chunk_line_, 0, 413)) return;
    const std::string line = std::exchange(chunk_line_, {});
    return read_chunk_line(std::string_view(line).substr(0, line.size() - kLineEnd.size()));
  }
  const std::string_view data = input.substr(0, framing_.length);
  body_ += data;
  input.remove_prefix(data.size());
  framing_.length -= data.size();
  if (framing_.length > 0) return;
  if (!framing_.chunked) return complete();
  part_ = BodyPart::chunk_end;
}

void Framer::read_chunk_line(std::string_view line) {
  if (contains(line, '\r') || (part_ == BodyPart::chunk_end && !line.empty())) {
    return refuse({400, "a chunk does not end where its size says"});
  }
  if (part_ == BodyPart::chunk_end) {
    part_ = BodyPart::chunk_size;
  } else if (part_ == BodyPart::trailer) {
    if (line.empty()) return complete();
  } else {
    const std::string_view digits = take_until(line, ';');
    const auto size = digits.size() <= 16 ? parse_unsigned(digits, 16) : std::nullopt;
    if (!size) return refuse({400, "a chunk's size is not a hexadecimal number"});
    if (*size > kMaxBodyBytes - body_.size()) return refuse(kBodyTooLarge);
    framing_.length = *size;
    part_ = *size == 0 ? BodyPart::trailer : BodyPart::data;
  }
  dropped_bytes_ += line.size();
  if (dropped_bytes_ > kMaxHeadBytes) {
    refuse({413, "chunk extensions and trailers are over the limit of 32 KiB"});
  }
}

void Framer::complete() {
  request_.body = body_;
  state_ = State::complete;
}

void Framer::refuse(const Refusal& refusal) {
  refusal_ = refusal;
  state_ = State::refused;
}

bool Framer::take_continue() {
  return state_ == State::in_body && std::exchange(framing_.awaits_continue, false);
}

void Framer::reset() {
  // An idle connection keeps room for a usual request, and no more.
  constexpr std::size_t kKeptBytes = 2048;
  for (std::string* buffer : {&head_, &body_, &chunk_line_}) {
    buffer->clear();
    if (buffer->capacity() > kKeptBytes) buffer->shrink_to_fit();
  }
  state_ = State::idle;
  line_start_ = lines_ = dropped_bytes_ = 0;
}

}  // namespace shorty
