#include "cli/https_settings.h"

#include <filesystem>

#include "cli/settings/environment.h"
#include "cli/settings/server_settings.h"
#include "cli/storage.h"
#include "shorty/base/text/escape.h"
#include "shorty/links/urls/url_parts.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty::cli {
namespace {

std::optional<BaseUrl> given_base_url(const Settings& settings) {
  const auto text = settings.get(setting::kBaseUrl);
  if (!text) return std::nullopt;
  return BaseUrl(*text, settings.origin(setting::kBaseUrl));
}

/// Beside a SQLite file, or else where that file would be by default.
std::string acme_folder(const Settings& settings) {
  Storage storage(settings, Workload::command);
  if (const SqliteDatabase* file = storage.sqlite())
    return std::filesystem::path(file->path()).replace_filename("acme");
  const auto data = xdg_folder("XDG_DATA_HOME", ".local/share");
  if (!data) fail(ErrorCode::invalid, "there is no folder for certificates; set XDG_DATA_HOME");
  return *data + "/shorty/acme";
}

}  // namespace

std::optional<AcmeSettings> acme_settings(const Settings& settings) {
  if (!settings.get(setting::kAcme)) return std::nullopt;
  const std::optional<BaseUrl> base_url = given_base_url(settings);
  if (!base_url || !base_url->is_https() ||
      !can_be_certified(split_authority(base_url->authority()).host)) {
    fail(ErrorCode::invalid,
         "{} needs a --base-url with https and a DNS name, such as https://sho.example",
         settings.origin(setting::kAcme));
  }
  AcmeSettings result{.directory_url = settings.get(setting::kAcmeDirectory),
                      .email = settings.get(setting::kAcmeEmail).value_or(""),
                      .ca_file = settings.get(setting::kAcmeCaFile).value_or(""),
                      .folder = acme_folder(settings)};
  if (!is_private_channel(result.directory_url)) {
    fail(ErrorCode::invalid, "{} must be an https URL, not {}",
         settings.origin(setting::kAcmeDirectory), quote(result.directory_url));
  }
  if (!result.email.empty() && !contains(result.email, '@')) {
    fail(ErrorCode::invalid, "{} must be an e-mail address, not {}",
         settings.origin(setting::kAcmeEmail), quote(result.email));
  }
  return result;
}

ListenAddresses listen_addresses(const Settings& settings) {
  ListenAddresses result{settings.get(setting::kListen), settings.get(setting::kListenHttp)};
  const std::optional<BaseUrl> base_url = given_base_url(settings);
  const bool is_https = base_url ? base_url->is_https() : !settings.get(setting::kTlsCert).empty();
  if (result.plain && !is_https) {
    fail(ErrorCode::invalid, "{} redirects to HTTPS, so it needs a --base-url with https",
         settings.origin(setting::kListenHttp));
  }
  if (!base_url || !settings.get(setting::kAcme)) return result;
  if (settings.source(setting::kListen) == SettingSource::none) {
    const std::string authority = base_url->authority();
    const std::string_view port = split_authority(authority).port;
    result.main = fmt::format("[::]:{}", port.empty() ? "443" : port);
  }
  if (!result.plain) result.plain = "[::]:80";
  return result;
}

}  // namespace shorty::cli
