#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/inputs.h"
#include "cli/link_options.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/qr/qr_code.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

/// What the options ask for.
struct QrRequest {
  std::optional<std::string> file;
  std::optional<std::string> folder;
  /// `png` or `svg`; empty for a drawing in text.
  std::string format;
  std::optional<std::int64_t> pixels;
};

QrRequest read_qr_request(const Arguments& arguments) {
  arguments.refuse_empty({"output-dir", "format"});
  QrRequest request{arguments.text("output"), arguments.text("output-dir"),
                    to_lower(arguments.text("format").value_or("")),
                    arguments.integer("size", 1, kMaxQrPixels)};
  if (!request.format.empty() && request.format != "png" && request.format != "svg") {
    fail(ErrorCode::invalid, "--format must be png or svg, not {}", quote(request.format));
  }
  if (request.file && request.folder)
    fail(ErrorCode::invalid, "give --output or --output-dir, not both");
  if (has_many_inputs(arguments) && !request.folder && (request.file || !request.format.empty())) {
    fail(ErrorCode::invalid, "the images of several links need --output-dir");
  }
  if (request.file) {
    const std::string name = to_lower(*request.file);
    if (request.format.empty()) request.format = name.ends_with(".svg") ? "svg" : "png";
    if (!name.ends_with('.' + request.format)) {
      fail(ErrorCode::invalid, "the name {} must end in {}", quote_path(*request.file),
           arguments.has("format") ? '.' + request.format : ".png or .svg");
    }
  }
  if (request.folder && request.format.empty()) request.format = "png";
  return request;
}

/// No two links get the same name, and none that leaves the folder, hides, or looks like an option.
std::string file_name_for(const Link& link) {
  const auto safe = [](std::string_view text) {
    std::string name = percent_encode(text, [](char c) {
      return is_ascii(c) && !is_letter(c) && !is_digit(c) && !contains("-_.~/", c);
    });
    std::replace(name.begin(), name.end(), '/', '+');
    return name;
  };
  std::string name = safe(link.key());
  if (name.starts_with('.') || name.starts_with('-'))
    name.replace(0, 1, name.front() == '.' ? "%2E" : "%2D");
  return link.domain.empty() ? name : name + '@' + safe(link.domain);
}

std::string path_in(const std::string& folder, const std::string& name) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure)
    fail(ErrorCode::unavailable, "cannot make the folder {}: {}", quote_path(folder),
         failure.message());
  return (std::filesystem::path(folder) / name).string();
}

void write_file(const std::string& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  const bool written =
      file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file != nullptr && std::fclose(file) == 0 && written) return;
  const std::string cause = system_message(errno);
  fail(ErrorCode::unavailable, "cannot write {}: {}", quote_path(path), cause);
}

void draw(Context& context, const QrCode& code, std::string_view short_url) {
  Output& output = context.output();
  if (output.is_terminal() && output.columns() < code.size()) {
    fail(ErrorCode::invalid, "the code needs {} columns, not {}; widen the window or use -o FILE",
         code.size(), output.columns());
  }
  const QrInk plain = context.arguments().has("invert") ? QrInk::dark : QrInk::light;
  output.write(code.text(output.has_colour() ? QrInk::painted : plain));
  if (output.is_terminal()) output.line(escape_controls(short_url));
}

void give_code(Context& context, const QrRequest& request, const Link& link) {
  Output& output = context.output();
  const QrCode code(link.short_url);
  const auto image = [&] {
    return request.format == "png" ? code.png(request.pixels) : code.svg(request.pixels);
  };
  std::optional<std::string> path = request.file;
  if (request.folder) path = path_in(*request.folder, file_name_for(link) + '.' + request.format);
  if (path) write_file(*path, image());
  if (!path && request.format == "png" && (context.json() || output.is_terminal())) {
    fail(ErrorCode::invalid, "a PNG image is not text; use --output FILE or --output-dir DIR");
  }
  if (context.json()) {
    JsonWriter json;
    json.string("key", link.key()).string("shortURL", link.short_url);
    output.line(json.string(path ? "file" : "svg", path ? *path : image()).finish());
  } else if (path) {
    if (request.folder) output.line(escape_controls(*path));
  } else if (!request.format.empty()) {
    output.write(image());
  } else if (request.pixels) {
    fail(ErrorCode::invalid, "--size is for an image; give --output, --output-dir or --format");
  } else {
    draw(context, code, link.short_url);
  }
}

int run_qr(Context& context) {
  const QrRequest request = read_qr_request(context.arguments());
  Operations& operations = context.operations();
  return work_through_inputs(context, Gaps::kept, [&](std::string_view key) {
    give_code(context, request, operations.run(ShowLink{link_named(context, key)}));
  });
}

}  // namespace

Command qr_command() {
  return {
      .name = "qr",
      .summary = "Draw the QR codes of links, or save them as images",
      .operand = "KEY",
      .many_operands = true,
      .options = {{.name = "output",
                   .value = "FILE",
                   .help = "Write FILE.png or FILE.svg instead",
                   .letter = 'o'},
                  {"output-dir", "DIR", "Write an image for each link in this folder"},
                  {"format", "png|svg", "The kind of image (png)"},
                  {"size", "PIXELS", "The width and height of an image (about 600)"},
                  {.name = "invert", .help = "Where colour is off, draw for a light background"},
                  domain_option()},
      .examples =
          {"shorty qr docs", "shorty qr docs -o poster.svg",
           "shorty list --tag spring --fields key | shorty qr - --output-dir codes --size 1200"},
      .run = run_qr};
}

}  // namespace shorty::cli
