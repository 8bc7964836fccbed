#include "cli/settings/settings.h"

#include <unistd.h>

#include <algorithm>

#include "cli/settings/environment.h"
#include "cli/settings/settings_file.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty::cli {
namespace {

constexpr const char* kSystemFile = "/etc/shorty/config.toml";

std::vector<Option> all_settings() {
  std::vector<Option> all;
  for (const SettingScope scope :
       {SettingScope::global, SettingScope::generator, SettingScope::server}) {
    all.insert(all.end(), setting_options(scope).begin(), setting_options(scope).end());
  }
  return all;
}

std::string variable_of(std::string_view setting) {
  std::string name = "SHORTY_";
  for (const char c : setting) name += c == '-' ? '_' : static_cast<char>(c - 'a' + 'A');
  return name;
}

}  // namespace

const std::vector<Option>& setting_options(SettingScope scope) {
  static const std::vector<Option> global{
      {"db", "FILE", "A SQLite file (~/.local/share/shorty/shorty.db), or a postgresql:// URL"},
      {"base-url", "URL", "The prefix of short URLs (what serve last used)"},
      {"server", "URL", "Work through this server instead of a database"},
      {"token", "TOKEN", "The token for --server; SHORTY_TOKEN keeps it out of ps"},
      {"ca-file", "FILE", "Trust this certificate for --server"},
      {"json", "", "Print one JSON object for each result"},
      {"allow-scheme", "SCHEME", "Allow one more target scheme, such as slack", true},
      {"log-level", "debug|info|warn|error|off", "The least that is logged (info)"},
      {"log-format", "text|json", "How log lines are written (text)"},
      {"config", "FILE", "Read settings from this TOML file only"},
  };
  static const std::vector<Option> generator{
      {"datacenter", "N", "The datacenter in Snowflake IDs, 0 to 31 (0)"},
      {"machine", "N", "The machine in Snowflake IDs, 0 to 31 (leased from the database)"},
      {"epoch", "TIME", "Where Snowflake time starts: Unix milliseconds or a UTC date"},
  };
  static const std::vector<Option> server{
      {"listen", "HOST:PORT", "Where to listen (127.0.0.1:8080); port 0 takes a free one"},
      {"auth", "auto|token|local", "Whether this machine's own requests need a token (auto)"},
      {"threads", "N", "Event loops (one for each core, up to 8)"},
      {"tls-cert", "FILE", "Serve HTTPS with this PEM certificate chain; SIGHUP reloads it"},
      {"tls-key", "FILE", "The certificate's PEM key"},
      {"rate-limit", "N", "API calls a minute for each token (6000); 0 is no limit"},
      {"trusted-proxy", "CIDR", "Believe X-Forwarded-For from these addresses", true},
      {"cdn-ttl", "DURATION", "Let shared caches keep redirects this long"},
      {"access-log", "FILE", "Append a JSON line for each request; SIGHUP reopens it"},
      {"cache-mb", "N", "Memory for cached links (32)"},
      {"range-size", "N", "Counter values to reserve at a time (1000)"},
      {"role", "all|redirect|create", "Serve everything, only short links, or all else (all)"},
      {"drain", "DURATION", "Fail /readyz this long before stopping (3s on PostgreSQL, else 0)"},
      {"read-db", "URL", "Look links up on this PostgreSQL replica", true},
      {"redis", "URL", "Share a cache in this Redis: redis:// or redis+sentinel://"},
      {"counter", "db|redis", "Where ranges of keys come from (db)"},
  };
  if (scope == SettingScope::global) return global;
  return scope == SettingScope::generator ? generator : server;
}

Settings::Settings(const Arguments& arguments) {
  if (const auto file =
          arguments.has("config") ? arguments.text("config") : variable("SHORTY_CONFIG")) {
    add_file(expand_home(*file), SettingSource::user_file);
  } else {
    if (access(kSystemFile, R_OK) == 0) add_file(kSystemFile, SettingSource::system_file);
    const auto folder = xdg_folder("XDG_CONFIG_HOME", ".config");
    const std::string user_file = folder.value_or("") + "/shorty/config.toml";
    if (folder && access(user_file.c_str(), F_OK) == 0)
      add_file(user_file, SettingSource::user_file);
  }
  for (const Option& setting : all_settings()) {
    const std::string name = variable_of(setting.name);
    if (arguments.has(setting.name)) {
      values_[setting.name] = {arguments.list(setting.name), SettingSource::flag,
                               "--" + setting.name};
    } else if (const auto text = variable(name)) {
      Value& value = values_[setting.name] = {{*text}, SettingSource::environment, name};
      if (!setting.repeatable) continue;
      value.texts.clear();
      for (const std::string_view part : split(*text, ',')) value.texts.emplace_back(trim(part));
    }
  }
}

void Settings::add_file(const std::string& path, SettingSource source) {
  const std::vector<Option> settings = all_settings();
  for (FileSetting& entry : read_settings_file(path)) {
    const auto setting = std::find_if(settings.begin(), settings.end(), [&](const Option& option) {
      return option.name == entry.key;
    });
    const std::string origin = fmt::format("{} in {}", quote(entry.key), quote(path));
    if (setting == settings.end() || entry.key == "config") {
      fail(ErrorCode::invalid, "unknown key {}; keys are named like the flags, as in base-url",
           origin);
    }
    if (entry.is_list && !setting->repeatable)
      fail(ErrorCode::invalid, "{} takes one value", origin);
    values_[entry.key] = {std::move(entry.texts), source, origin,
                          path.substr(0, path.rfind('/') + 1)};
  }
}

SettingSource Settings::source(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? SettingSource::none : found->second.source;
}

std::string Settings::origin(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? fmt::format("--{}", name) : found->second.origin;
}

std::vector<std::string> Settings::list(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second.texts;
}

std::optional<std::string> Settings::text(std::string_view name) const {
  const std::vector<std::string> texts = list(name);
  if (texts.empty()) return std::nullopt;
  // An unset shell variable must not quietly select the default.
  if (texts.back().empty()) fail(ErrorCode::invalid, "{} is empty", origin(name));
  return texts.back();
}

bool Settings::flag(std::string_view name) const {
  return choice(name, {"false", "true", "0", "1", "no", "yes"}).value_or(0) % 2 == 1;
}

std::optional<std::int64_t> Settings::integer(std::string_view name, std::int64_t min,
                                              std::int64_t max) const {
  const auto value = text(name);
  return value ? std::optional(parse_integer(origin(name), *value, min, max)) : std::nullopt;
}

std::optional<std::size_t> Settings::choice(std::string_view name,
                                            std::initializer_list<std::string_view> choices) const {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const auto* found = std::find(choices.begin(), choices.end(), to_lower(*value));
  if (found == choices.end()) {
    fail(ErrorCode::invalid, "{} must be one of {}, not {}", origin(name),
         join({choices.begin(), choices.end()}, ", "), quote(*value));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

std::optional<std::string> Settings::path(std::string_view name) const {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const std::string expanded = expand_home(*value);
  return expanded.starts_with('/') ? expanded : values_.find(name)->second.folder + expanded;
}

}  // namespace shorty::cli
