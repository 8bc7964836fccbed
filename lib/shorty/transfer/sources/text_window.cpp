#include "shorty/transfer/sources/text_window.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view meaning;
};

constexpr std::string_view kWorkbook = "a workbook (.xlsx, .xls, .ods) or a ZIP; save it as CSV";
constexpr std::array<Signature, 5> kNotText{{
    {"PK\x03\x04", kWorkbook},
    {"\xD0\xCF\x11\xE0", kWorkbook},
    {"\x1F\x8B", "compressed; use: gunzip -c FILE | shorty import -"},
    {"%PDF-", "a PDF; export the links as CSV or JSON"},
    {"SQLite format 3\0"sv, "a SQLite database; export its links first, see shorty-migrate(7)"},
}};

constexpr std::array<Signature, 5> kByteOrderMarks{{{"\xEF\xBB\xBF", "UTF-8"},
                                                    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                    {"\xFF\xFE", "UTF-16LE"},
                                                    {"\xFE\xFF", "UTF-16BE"}}};

/// URLs are ASCII, so in UTF-16 many of every second byte are zero.
std::string_view unmarked_encoding(std::string_view head) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i) zeros.at(i % 2) += head[i] == '\0' ? 1U : 0U;
  if (zeros[1] > head.size() / 4) return "UTF-16LE";
  return zeros[0] > head.size() / 4 ? "UTF-16BE" : "";
}

icu::UnicodeString decode(std::string_view bytes, const std::string& encoding) {
  return {bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding.c_str()};
}

}  // namespace

TextWindow::TextWindow(const ByteSource& source) : source_(source) {
  const std::string head = source.read(0, 512);
  for (const Signature& kind : kNotText) {
    if (head.starts_with(kind.bytes)) fail(ErrorCode::invalid, "the file is {}", kind.meaning);
  }
  encoding_ = unmarked_encoding(head);
  for (const Signature& mark : kByteOrderMarks) {
    if (!head.starts_with(mark.bytes)) continue;
    encoding_ = mark.meaning;
    offset_ = mark.bytes.size();
    break;
  }
}

void TextWindow::read_chunk() {
  constexpr std::size_t kChunkBytes = 262'144;
  std::string chunk = source_.read(offset_, kChunkBytes);
  if (chunk.size() == kChunkBytes && encoding_.starts_with("UTF-16")) {
    // Half of a surrogate pair waits for the next chunk.
    const char high_byte = chunk[kChunkBytes - (encoding_.ends_with("LE") ? 1 : 2)];
    if ((static_cast<unsigned char>(high_byte) & 0xFCU) == 0xD8) chunk.resize(kChunkBytes - 2);
  }
  offset_ += chunk.size();
  if (encoding_.empty() || encoding_ == "UTF-8") {
    buffer_ += chunk;
  } else {
    decode(chunk, std::string(encoding_)).toUTF8String(buffer_);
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

bool TextWindow::repair(std::string& text) const {
  if (!encoding_.empty() || is_utf8(text)) return false;
  const icu::UnicodeString decoded = decode(text, "windows-1252");
  text.clear();
  decoded.toUTF8String(text);
  return true;
}

std::size_t line_size(std::string_view text) {
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  return static_cast<std::size_t>(std::find_if(text.begin(), text.end(), ends_line) - text.begin());
}

std::size_t line_end_size(std::string_view text) {
  if (text.starts_with("\r\n")) return 2;
  return text.starts_with('\r') || text.starts_with('\n') ? 1 : 0;
}

}  // namespace shorty
