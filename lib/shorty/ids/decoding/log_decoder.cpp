#include "shorty/ids/decoding/log_decoder.h"

#include <algorithm>

#include "shorty/ids/decoding/runs.h"
#include "shorty/ids/decoding/scanner.h"
#include "shorty/ids/decoding/surroundings.h"

namespace shorty {
namespace {

constexpr std::size_t kLongestHeldLine = 262'144;

/// Where a long line can be cut with no harm to an ID: best after a field, else after a word.
std::size_t place_to_cut(std::string_view line) {
  const std::size_t tail = line.size() - 4096;
  std::size_t at = line.substr(tail).find_last_of(",\t\"");
  if (at == std::string_view::npos) at = line.substr(tail).find_last_of(" ;&|\r");
  if (at != std::string_view::npos) return tail + at + 1;
  std::size_t end = line.size();
  while (end > tail && is_run_character(line[end - 1])) --end;
  // Nor is a character of several bytes cut.
  while (end > tail && static_cast<unsigned char>(line[end - 1]) >= 0x80) --end;
  return end;
}

}  // namespace

void LogDecoder::add(std::string_view piece, UnixMs now) {
  held_ += piece;
  if (const std::size_t newline = piece.rfind('\n'); newline != std::string_view::npos) {
    decode_up_to(held_.size() - piece.size() + newline + 1, now);
  } else if (held_.size() > kLongestHeldLine) {
    decode_up_to(place_to_cut(held_), now);
  }
}

void LogDecoder::pass_on(std::size_t end) {
  const std::string_view text = std::string_view(held_).substr(done_, end - done_);
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
    ++line_;
  on_text_(text);
  done_ = end;
}

void LogDecoder::decode_up_to(std::size_t end, UnixMs now) {
  const std::string_view text = std::string_view(held_).substr(0, end);
  scan_for_ids(text, done_, decoder_, now, [&](const FoundId& found) {
    pass_on(static_cast<std::size_t>(found.text.data() - text.data()) + found.text.size());
    for (const DecodedId& decoded : decoder_.decode(found.id, now)) on_result_(decoded, line_);
  });
  pass_on(end);
  done_ = std::min(end, kSurroundingBytes);
  held_.erase(0, end - done_);
}

std::string annotation(const DecodedId& decoded, std::string_view time) {
  std::string text = " [";
  if (!time.empty()) text.append(time).append(" ");
  text += decoded.layout->name;
  for (const IdField& field : decoded.fields)
    text.append(" ").append(field.name).append("=").append(field.value);
  return text + (decoded.warnings.empty() ? "]" : " doubtful]");
}

}  // namespace shorty
