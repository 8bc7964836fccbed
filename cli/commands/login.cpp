#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/line_reader.h"
#include "cli/settings/general_settings.h"
#include "cli/settings/saved_login.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/client/api_client.h"

namespace shorty::cli {
namespace {

void warn_if_overruled(const Settings& settings, const BaseUrl& server) {
  const auto other = settings.get(setting::kServer);
  const bool has_db = settings.source(setting::kDb) != SettingSource::none;
  if (!has_db && (!other || BaseUrl(*other).text() == server.text())) return;
  print_message(
      fmt::format("warning: while {} is set, commands use that and not this login",
                  has_db ? settings.origin(setting::kDb) : settings.origin(setting::kServer)));
}

int login(Context& context) {
  const std::string& typed = context.arguments().operand();
  const BaseUrl server(contains(typed, "://") ? typed : "https://" + typed, "the server");
  if (!server.is_https() && !server.is_loopback()) {
    print_message("warning: this is not HTTPS, so the token travels unencrypted");
  }
  warn_if_overruled(context.settings(), server);
  SavedLogin saved{server.text(), std::string(trim(read_secret("token")))};
  if (saved.token.empty()) fail(ErrorCode::invalid, "the token is blank");
  if (const auto file = context.settings().get(setting::kCaFile))
    saved.ca_file = std::filesystem::absolute(*file);
  const Json session = ApiClient(server, saved.token, saved.ca_file, system_clock())
                           .call({.method = "GET", .path = "/session"});
  const Json* user = session.find("userId");
  const Json* role = session.find("role");
  if (user == nullptr || role == nullptr) {
    fail(ErrorCode::unavailable, "{} did not answer as shorty does", server.text());
  }
  const std::string path = save_login(saved);
  print_message(fmt::format("logged in to {} as {}; the token is in {}", server.text(),
                            quote(user->text), quote_path(path)));
  if (context.json()) {
    context.output().line(JsonWriter()
                              .string("server", server.text())
                              .string("userId", user->text)
                              .string("role", role->text)
                              .finish());
  }
  return 0;
}

int logout(Context& context) {
  const bool had_login = forget_login();
  print_message(had_login ? "logged out; the token itself works until it expires or is revoked"
                          : "there was no login");
  if (context.json()) context.output().line(JsonWriter().boolean("loggedOut", had_login).finish());
  return 0;
}

}  // namespace

Command login_command() {
  return {.name = "login",
          .summary = "Check a token, and save it with its server for later commands",
          .operand = "URL",
          .examples = {"shorty login https://sho.example", "shorty login sho.example < token.txt"},
          .run = login};
}

Command logout_command() {
  return {.name = "logout",
          .summary = "Forget the saved server and token",
          .examples = {"shorty logout"},
          .run = logout};
}

}  // namespace shorty::cli
