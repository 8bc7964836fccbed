#include "shorty/transfer/sources/text_window.h"

#include <algorithm>
#include <array>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view meaning;
};

constexpr std::array<Signature, 5> kNotText{{
    {"\xD0\xCF\x11\xE0",
     "an .xls workbook, or one with a password; save it as CSV or as plain .xlsx"},
    {"\x1F\x8B", "compressed; use: gunzip -c FILE | shorty import -"},
    {"%PDF-", "a PDF; export the links as CSV or JSON"},
    {"PGDMP", "a dump of PostgreSQL; restore it, and export the table of links as CSV"},
    {"SQLite format 3\0"sv, "a SQLite database; export its links first, see shorty-migrate(7)"},
}};

}  // namespace

TextWindow::TextWindow(const ByteSource& source, const std::string& encoding) : source_(source) {
  const std::string head = source.read(0, 512);
  for (const Signature& kind : kNotText) {
    if (head.starts_with(kind.bytes)) fail(ErrorCode::invalid, "the file is {}", kind.meaning);
  }
  const std::string form = encoding.empty() ? unicode_form_of(head) : encoding;
  encoding_is_known_ = !form.empty();
  if (!encoding.empty()) {
    decoder_.emplace(encoding, Decoder::BadBytes::refused);
  } else if (encoding_is_known_ && form != "UTF-8") {
    decoder_.emplace(form, Decoder::BadBytes::replaced);
  }
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (ahead().starts_with(kByteOrderMark)) start_ = kByteOrderMark.size();
}

void TextWindow::read_chunk() {
  constexpr std::size_t kReadBytes = 262'144;
  const std::string chunk = source_.read(offset_, kReadBytes);
  offset_ += chunk.size();
  if (!decoder_) {
    buffer_ += chunk;
  } else if (!decoder_->decode(chunk, offset_ == source_.size(), buffer_)) {
    advance(buffer_.size() - start_);
    fail(ErrorCode::invalid, "line {} is not in the encoding {}; give another --encoding, or none",
         line_, quote(decoder_->encoding()));
  }
}

std::string_view TextWindow::ahead() {
  // Room for a record of the largest size, and its line end.
  if (buffer_.size() - start_ <= kMaxRecordBytes + 2 && offset_ < source_.size()) {
    buffer_.erase(0, start_);
    start_ = 0;
    while (buffer_.size() < 2 * kMaxRecordBytes && offset_ < source_.size()) read_chunk();
  }
  return std::string_view(buffer_).substr(start_);
}

void TextWindow::advance(std::size_t bytes) {
  for (const char c : std::string_view(buffer_).substr(start_, bytes)) {
    if (c == '\r' || (c == '\n' && !after_carriage_return_)) ++line_;
    after_carriage_return_ = c == '\r';
  }
  start_ += bytes;
}

void TextWindow::skip_line() {
  while (const std::size_t size = line_size(ahead())) advance(size);
  advance(line_end_size(ahead()));
}

double TextWindow::progress() const {
  const auto used = static_cast<double>(offset_) - static_cast<double>(buffer_.size() - start_);
  return std::clamp(used / static_cast<double>(source_.size() + 1), 0.0, 1.0);
}

std::string_view TextWindow::repair(std::string& text) {
  if (encoding_is_known_ || is_utf8(text)) return {};
  if (!guessed_) guessed_.emplace(code_page_of(lines_not_in_utf8()), Decoder::BadBytes::replaced);
  guessed_->decode(std::exchange(text, {}), true, text);
  return guessed_->encoding();
}

std::string TextWindow::lines_not_in_utf8() const {
  constexpr std::size_t kSampleBytes = 8192;
  std::string sample;
  for (std::string_view rest = buffer_; !rest.empty() && sample.size() < kSampleBytes;) {
    const std::string_view line = rest.substr(0, line_size(rest) + 1);
    if (!is_utf8(line)) sample += line;
    rest.remove_prefix(line.size());
  }
  return sample;
}

std::size_t line_size(std::string_view text) {
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  return static_cast<std::size_t>(std::find_if(text.begin(), text.end(), ends_line) - text.begin());
}

std::vector<std::string_view> first_lines(std::string_view text, std::size_t most) {
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < most) {
    const std::string_view line = text.substr(0, line_size(text));
    if (!trim(line).empty()) lines.push_back(line);
    text.remove_prefix(line.size());
    text.remove_prefix(line_end_size(text));
  }
  return lines;
}

std::size_t line_end_size(std::string_view text) {
  if (text.starts_with("\r\n")) return 2;
  return text.starts_with('\r') || text.starts_with('\n') ? 1 : 0;
}

}  // namespace shorty
