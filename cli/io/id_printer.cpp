#include "cli/io/id_printer.h"

#include <utility>

#include "cli/io/id_drawing.h"
#include "shorty/base/text/escape.h"
#include "shorty/ids/decoding/log_decoder.h"
#include "shorty/service/ids/id_json.h"

namespace shorty::cli {

std::string LogPlace::describe() const {
  if (line == 0) return {};
  return file.empty() ? fmt::format("line {}", line)
                      : fmt::format("{}:{}", escape_controls(file), line);
}

IdPrinter::IdPrinter(Context& context, const IdDecoder& decoder)
    : output_(context.output()),
      json_(context.json()),
      local_(context.arguments().has("local")),
      names_layout_(decoder.tries_all()) {}

std::string IdPrinter::time_text(const DecodedId& decoded) const {
  return local_ ? local_time_text(decoded) : decoded.time_text();
}

void IdPrinter::print_json(const DecodedId& decoded, const LogPlace& place) {
  JsonWriter json;
  write_members(json, decoded, IdParts::omitted);
  if (local_) json.string_or_null("localTime", local_time_text(decoded));
  if (place.line != 0) json.integer("line", place.line);
  if (!place.file.empty()) json.string("file", place.file);
  output_.line(json.finish());
}

void IdPrinter::print_row(const DecodedId& decoded) {
  row_ = decoded.id;
  const auto cell = [&](std::string_view text) { row_.append(1, '\t').append(text); };
  cell(time_text(decoded));
  if (names_layout_) cell(decoded.layout->name);
  for (const IdField& field : decoded.fields) {
    if (!field.is_extra) cell(field.value);
  }
  output_.line(row_);
}

void IdPrinter::warn(const DecodedId& decoded, const LogPlace& place) {
  // A column of IDs under the wrong layout would otherwise bury everything else.
  constexpr std::int64_t kMostWarnings = 10;
  for (const std::string& warning : decoded.warnings) {
    if (++warnings_ <= kMostWarnings) {
      print_message(fmt::format("{}{}{}: {}", place.describe(), place.line == 0 ? "" : ": ",
                                decoded.id, warning));
    } else if (warnings_ == kMostWarnings + 1) {
      print_message("further warnings are left out; --json has them all");
    }
  }
}

void IdPrinter::print(const DecodedId& decoded, const LogPlace& place,
                      std::string_view other_fits) {
  if (json_) return print_json(decoded, place);
  if (output_.is_terminal()) {
    if (!std::exchange(is_first_, false)) output_.line({});
    return draw_id(output_, decoded, {.place = place.describe(), .other_fits = other_fits},
                   system_clock().now());
  }
  print_row(decoded);
  warn(decoded, place);
}

void IdPrinter::annotate(const DecodedId& decoded, const LogPlace& place) {
  std::string note = annotation(decoded, time_text(decoded));
  // On a terminal, a message would land in the middle of the log's line.
  if (output_.is_terminal()) {
    for (const std::string& warning : decoded.warnings)
      note.insert(note.size() - 1, "; " + warning);
  } else {
    warn(decoded, place);
  }
  output_.write(output_.styled(Output::Style::accent, note));
}

}  // namespace shorty::cli
