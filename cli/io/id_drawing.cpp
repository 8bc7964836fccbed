#include "cli/io/id_drawing.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "cli/io/table.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/time/times.h"

namespace shorty::cli {
namespace {

using Style = Output::Style;

/// The date and the time of day as `start` has them, the second's fraction, then `zone`.
std::string format_local_time(const DecodedId& decoded, const char* start, const char* zone) {
  const UnixMs time = decoded.time.value_or(0);
  const int millisecond = to_civil_utc(time).millisecond;
  const std::time_t seconds = (time - millisecond) / kSecondMs;
  std::tm fields{};
  tzset();
  localtime_r(&seconds, &fields);
  const auto formatted = [&](const char* format) {
    std::array<char, 64> text{};
    return std::string(text.data(), std::strftime(text.data(), text.size(), format, &fields));
  };
  return fmt::format("{}.{:03}{}{}", formatted(start), millisecond,
                     decoded.microsecond ? fmt::format("{:03}", *decoded.microsecond) : "",
                     escape_controls(formatted(zone)));
}

std::string format_age(std::int64_t age_ms) {
  return age_ms >= 0 ? format_duration(age_ms) + " ago"
                     : format_duration(-age_ms) + " in the future";
}

/// One part's box: its name, its bits or digits, and how many they are.
struct Cell {
  std::array<std::string, 3> rows;
  std::size_t width = 0;
};

Cell cell_of(const IdPart& part, bool in_digits) {
  Cell cell{{std::string(part.name),
             in_digits ? fmt::format("{:0{}}", part.value, part.width)
                       : fmt::format("{:0{}b}", part.value, part.width),
             std::to_string(part.width)}};
  cell.width = std::max(cell.rows[0].size(), cell.rows[1].size());
  const std::string_view unit = in_digits ? " digits" : " bits";
  if (cell.rows[2].size() + unit.size() <= cell.width && part.width > 1) cell.rows[2] += unit;
  return cell;
}

/// A part that is wider than the terminal goes on in further boxes.
std::vector<Cell> cells_of(const DecodedId& decoded, std::size_t widest) {
  std::vector<Cell> cells;
  for (const IdPart& part : decoded.parts) {
    Cell cell = cell_of(part, decoded.layout->shape == IdShape::sharded);
    const std::string symbols = cell.rows[1];
    const std::size_t boxes = (symbols.size() + widest - 1) / widest;
    const std::size_t each = (symbols.size() + boxes - 1) / boxes;
    for (std::size_t at = 0; at < symbols.size(); at += each) {
      cell.rows[1] = symbols.substr(at, each);
      if (at > 0) cell.rows[2] = "continued";
      if (boxes > 1) cell.width = cell.rows[1].size();
      cells.push_back(cell);
    }
  }
  return cells;
}

void draw_boxes(Output& output, const std::vector<Cell>& cells) {
  const auto rule = [&](std::string line, std::string_view joint, std::string_view end) {
    for (const Cell& cell : cells) {
      for (std::size_t i = 0; i < cell.width; ++i) line += "─";
      line += &cell == &cells.back() ? end : joint;
    }
    output.line(output.styled(Style::dim, line));
  };
  const std::string bar = output.styled(Style::dim, "│");
  constexpr std::array<Style, 3> kStyles{Style::bold, Style::accent, Style::dim};
  rule("┌", "┬", "┐");
  for (std::size_t row = 0; row < kStyles.size(); ++row) {
    output.write(bar);
    for (const Cell& cell : cells) {
      output.write(output.styled(kStyles.at(row), fitted(cell.rows.at(row), cell.width)) + bar);
    }
    output.line({});
  }
  rule("└", "┴", "┘");
}

/// In as many rows of boxes as the terminal needs.
void draw_parts(Output& output, const DecodedId& decoded) {
  const std::size_t room = output.columns();
  std::vector<Cell> cells;
  std::size_t used = 1;
  for (const Cell& cell : cells_of(decoded, std::max<std::size_t>(room, 10) - 2)) {
    if (!cells.empty() && used + cell.width + 1 > room) {
      draw_boxes(output, cells);
      cells.clear();
      used = 1;
    }
    cells.push_back(cell);
    used += cell.width + 1;
  }
  draw_boxes(output, cells);
}

}  // namespace

void draw_id(Output& output, const DecodedId& decoded, const IdRemarks& remarks, UnixMs now) {
  std::size_t name_width = 15;
  for (const IdField& field : decoded.fields)
    name_width = std::max(name_width, field.name.size() + 2);
  const auto print = [&](std::string_view name, std::string_view value) {
    if (value.empty()) return;
    output.write(output.styled(Style::dim, fitted(name, name_width)));
    output.line(value);
  };
  print("id", output.styled(Style::bold, decoded.id));
  print("found at", remarks.place);
  print("layout", decoded.layout->name);
  print("also fits", remarks.other_fits);
  for (const std::string& warning : decoded.warnings)
    print("warning", output.styled(Style::bold, warning));
  if (decoded.time) {
    print("time (UTC)", decoded.time_text());
    print("local time", format_local_time(decoded, "%a %Y-%m-%d %H:%M:%S", " %z %Z"));
    print("age", format_age(now - *decoded.time));
  }
  for (const IdField& field : decoded.fields) print(field.name, field.value);
  draw_parts(output, decoded);
}

std::string local_time_text(const DecodedId& decoded) {
  if (!decoded.time) return {};
  std::string text = format_local_time(decoded, "%Y-%m-%dT%H:%M:%S", "%z");
  return text.insert(text.size() - 2, ":");
}

}  // namespace shorty::cli
