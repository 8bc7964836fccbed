#include "shorty/http/routing/spooled_upload.h"

#include <deque>

#include "shorty/http/transport/request_parser.h"

namespace shorty {
namespace {

constexpr std::uint64_t kAllUploadsBytes = 4 * kMaxUploadBytes;

std::atomic<std::uint64_t> all_uploads_bytes{0};

/// A request's head that outlives its connection.
struct OwnedHead {
  explicit OwnedHead(Request given) : request(std::move(given)) {
    const auto own = [&](std::string_view& text) { text = texts.emplace_back(text); };
    request.upload.reset();
    for (std::string_view* text : {&request.method, &request.path, &request.query}) own(*text);
    for (Request::Header& header : request.headers) {
      own(header.name);
      own(header.value);
    }
  }

  Request request;
  std::deque<std::string> texts;
};

}  // namespace

SpooledUpload::~SpooledUpload() { drop_file(); }

void SpooledUpload::drop_file() {
  file_.reset();
  all_uploads_bytes -= std::exchange(counted_bytes_, 0);
}

void SpooledUpload::check_sender() {
  *sender_ = Sender::unknown;
  const auto check = [head = std::make_shared<OwnedHead>(head_), sender = sender_,
                      admits = admits_] {
    *sender = admits(head->request) ? Sender::admitted : Sender::refused;
  };
  if (!submit_(check)) *sender_ = Sender::refused;
}

bool SpooledUpload::append(std::string_view bytes) {
  if (!file_) return false;
  try {
    counted_bytes_ += bytes.size();
    if ((all_uploads_bytes += bytes.size()) > kAllUploadsBytes) {
      fail(ErrorCode::unavailable, "the server is receiving too many files; try again shortly");
    }
    if (counted_bytes_ > kMaxBodyBytes && *sender_ == Sender::unasked) check_sender();
    if (*sender_ == Sender::refused) {
      fail(ErrorCode::unavailable, "the server could not take the file; try again shortly");
    }
    if (!bytes.empty()) file_->append(bytes);
  } catch (const std::exception& error) {
    failure_ = error.what();
    drop_file();
  }
  return file_ && *sender_ == Sender::admitted;
}

const ByteSource& SpooledUpload::whole() const {
  if (!file_) throw Error(ErrorCode::unavailable, failure_);
  return *file_;
}

}  // namespace shorty
