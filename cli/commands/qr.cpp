#include <cerrno>
#include <cstdio>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/link_options.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/qr/qr_code.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

std::string image_for(const QrCode& code, const std::string& path) {
  const std::string name = to_lower(path);
  if (name.ends_with(".png")) return code.png();
  if (name.ends_with(".svg")) return code.svg();
  fail(ErrorCode::invalid, "the name {} must end in .png or .svg", quote(path));
}

void write_file(const std::string& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  const bool written =
      file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file != nullptr && std::fclose(file) == 0 && written) return;
  const std::string cause = system_message(errno);
  fail(ErrorCode::unavailable, "cannot write {}: {}", quote(path), cause);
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

int run_qr(Context& context) {
  const Link link =
      context.operations().run(ShowLink{link_named(context, context.arguments().operand())});
  const QrCode code(link.short_url);
  const auto path = context.arguments().text("output");
  if (path) write_file(*path, image_for(code, *path));
  if (context.json()) {
    JsonWriter json;
    json.string("key", link.key()).string("shortURL", link.short_url);
    context.output().line(json.string(path ? "file" : "svg", path ? *path : code.svg()).finish());
  } else if (!path) {
    draw(context, code, link.short_url);
  }
  return 0;
}

}  // namespace

Command qr_command() {
  return {
      .name = "qr",
      .summary = "Draw a link's QR code, or save it as an image",
      .operand = "KEY",
      .options = {{.name = "output",
                   .value = "FILE",
                   .help = "Write FILE.png or FILE.svg instead",
                   .letter = 'o'},
                  {.name = "invert", .help = "Where colour is off, draw for a light background"},
                  domain_option()},
      .examples = {"shorty qr docs", "shorty qr docs -o poster.svg"},
      .run = run_qr};
}

}  // namespace shorty::cli
