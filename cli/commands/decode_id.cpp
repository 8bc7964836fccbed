#include <utility>

#include "cli/commands/commands.h"
#include "cli/io/epoch_option.h"
#include "cli/io/id_drawing.h"
#include "cli/io/inputs.h"
#include "cli/settings/general_settings.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/ids/id_json.h"

namespace shorty::cli {
namespace {

DecodeOptions read_options(const Context& context) {
  const Arguments& arguments = context.arguments();
  DecodeOptions options{.layout = arguments.text("layout"), .shard_by = arguments.text("shard-by")};
  if (const auto epoch = context.settings().get(setting::kEpoch)) {
    (arguments.has("epoch") ? options.epoch : options.own_epoch) = read_epoch(*epoch);
  }
  return options;
}

void print_row(Output& output, const DecodedId& decoded, bool names_layout) {
  const auto cell = [&](std::string_view text) {
    output.write("\t");
    output.write(text);
  };
  output.write(decoded.id);
  cell(decoded.time ? format_time(*decoded.time) : "");
  if (names_layout) cell(decoded.layout->name);
  for (const IdField& field : decoded.fields) {
    if (!field.is_extra) cell(field.value);
  }
  output.line({});
}

int run(Context& context) {
  const IdDecoder decoder(read_options(context));
  const std::string field = context.arguments().text("field").value_or("id");
  Output& output = context.output();
  bool is_first = true;
  return for_each_input(context, Gaps::dropped, [&](std::string_view text) {
    const UnixMs now = system_clock().now();
    for (const DecodedId& decoded : decoder.decode(parse_id(text, field), now)) {
      if (context.json()) {
        output.line(to_json(decoded, IdParts::omitted));
      } else if (output.is_terminal()) {
        if (!std::exchange(is_first, false)) output.line({});
        draw_id(output, decoded, now);
      } else {
        print_row(output, decoded, decoder.tries_all());
      }
    }
  });
}

}  // namespace

Command decode_id_command() {
  return {.name = "decode-id",
          .summary = "Tell when and where an ID was made; '-' reads one from each line",
          .operand = "ID",
          .many_operands = true,
          .options = {{"layout", "LAYOUT",
                       "twitter (default), discord, instagram, mastodon, sonyflake, sonyflake2, "
                       "tidb, or all that give a plausible time"},
                      {"epoch", "TIME",
                       "Where the layout's time starts: Unix milliseconds or a UTC date"},
                      {"field", "PATH", "Where a JSON line holds the ID, such as order.id (id)"},
                      {"shard-by", "RULE", "Add the ID's shard under mod:N or range:N"}},
          .examples = {"shorty decode-id 1050118621198921728",
                       "shorty decode-id --layout all 175928847299117063",
                       "shorty decode-id 017f22e2-79b0-7cc3-98c4-dc0c0c07398f",
                       "shorty decode-id - --field order.id --shard-by mod:16 < app.log"},
          .run = run};
}

}  // namespace shorty::cli
