#include "shorty/http/transport/request_parser.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/error.hpp>

#include "shorty/base/text/text.h"
#include "shorty/http/transport/request_head.h"

// Later releases of Beast add a pure virtual function, which cannot be marked `override` here.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Winconsistent-missing-override"
#endif

namespace shorty {
namespace {

namespace http = boost::beast::http;
using Failure = boost::beast::error_code;
using Text = boost::beast::string_view;

constexpr Refusal kBodyTooLarge{413, "the body is over the limit of 1 MiB"};
constexpr Refusal kUploadTooLarge{413, "the file is over the limit of 256 MiB"};

/// `unread` starts with the line at fault.
Refusal explain_head(const Failure& failure, std::string_view unread, bool has_request_line) {
  if (!has_request_line) return {400, "the request line is not like 'GET /path HTTP/1.1'"};
  if (failure == http::error::body_limit) return kBodyTooLarge;
  if (failure == http::error::bad_content_length) {
    take_until(unread, ':');
    const std::string_view length = trim(take_until(unread, '\r'));
    if (!is_digits(length)) return kLengthIsNoNumber;
    return parse_unsigned(length) ? kSeveralLengths : kBodyTooLarge;
  }
  if (failure == http::error::multiple_content_length ||
      failure == http::error::bad_transfer_encoding) {
    return kSeveralLengths;
  }
  if (failure == http::error::bad_value || failure == http::error::bad_line_ending) {
    return {400, "a header has a control character, or Connection is not a list of words"};
  }
  return kMalformedHeader;
}

}  // namespace

class RequestParser::Beast final : public http::basic_parser<true> {
 public:
  Beast(Request& request, std::string& body) : request_(request), body_(body) {
    header_limit(UINT32_MAX);  // The framer has its own.
    body_limit(kMaxBodyBytes);
  }

  Failure take(std::string_view& input) {
    Failure failure;
    input.remove_prefix(put(boost::asio::const_buffer(input.data(), input.size()), failure));
    return failure;
  }

  [[nodiscard]] std::string_view target() const { return target_; }
  [[nodiscard]] std::uint64_t content_ahead() const { return announced_bytes_ - received_bytes_; }

 private:
  void on_request_impl(http::verb /*verb*/, Text method, Text target, int version,
                       Failure& /*failure*/) override {
    request_.method = method;
    request_.is_http_1_0 = version == 10;
    target_ = target;
    request_.is_upload =
        method == "POST" && target_.substr(0, target_.find('?')).ends_with(kUploadPath);
    if (request_.is_upload) body_limit(kMaxUploadBytes);
  }

  void on_field_impl(http::field /*field*/, Text name, Text value, Failure& /*failure*/) override {
    // Trailers are dropped.
    if (!is_header_done()) request_.headers.push_back({name, value});
  }

  void on_header_impl(Failure& /*failure*/) override {
    request_.keep_alive = keep_alive();
    announced_bytes_ = content_length().value_or(0);
  }

  void on_chunk_header_impl(std::uint64_t size, Text /*extensions*/,
                            Failure& /*failure*/) override {
    announced_bytes_ += size;
  }

  std::size_t on_body_impl(Text content, Failure& /*failure*/) override {
    body_.append(content.data(), content.size());
    received_bytes_ += content.size();
    return content.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text content, Failure& failure) override {
    return on_body_impl(content, failure);
  }

  // NOLINTBEGIN: the last of these is virtual in later releases only.
  void on_response_impl(int, Text, int, Failure&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Failure&) override {}
  void on_finish_impl(Failure&) override {}
  void on_trailer_field_impl(http::field, Text, Text, Failure&) {}
  // NOLINTEND

  Request& request_;
  std::string& body_;
  std::string_view target_;
  std::uint64_t announced_bytes_ = 0;
  std::uint64_t received_bytes_ = 0;
};

RequestParser::RequestParser(Request& request, std::string& body)
    : request_(request), body_(body), beast_(std::make_unique<std::optional<Beast>>()) {}

RequestParser::~RequestParser() = default;

std::optional<Refusal> RequestParser::read_head(std::string_view head) {
  Beast& beast = beast_->emplace(request_, body_);
  const Failure failure = beast.take(head);
  const bool has_request_line = !beast.target().empty();
  if (has_request_line) {
    if (const auto refusal = read_target(beast.target(), request_)) return refusal;
  }
  if (failure == http::error::body_limit && request_.is_upload) return kUploadTooLarge;
  return failure ? explain_head(failure, head, has_request_line) : check_headers(request_);
}

std::optional<Refusal> RequestParser::read_body(std::string_view& input) {
  const Failure failure = beast_->value().take(input);
  if (!failure || failure == http::error::need_more) return std::nullopt;
  if (failure == http::error::body_limit)
    return request_.is_upload ? kUploadTooLarge : kBodyTooLarge;
  return Refusal{400, "a chunk is not a hexadecimal size, then that many bytes, each on a line"};
}

std::uint64_t RequestParser::content_ahead() const { return beast_->value().content_ahead(); }

bool RequestParser::is_done() const { return beast_->value().is_done(); }

}  // namespace shorty
