#include "cli/context.h"

#include <unistd.h>

#include "cli/settings/environment.h"
#include "cli/settings/general_settings.h"
#include "cli/settings/saved_login.h"
#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/client/remote_operations.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/service.h"
#include "shorty/service/session.h"

namespace shorty::cli {

namespace {

/// The saved token goes only to the saved server, even if a setting names that.
SavedLogin chosen_server(const Settings& settings) {
  SavedLogin chosen;
  const auto server = settings.get(setting::kServer);
  const auto token = settings.get(setting::kToken);
  if (server) chosen.server = BaseUrl(*server, settings.origin(setting::kServer)).text();
  const auto login = server && token ? std::nullopt : read_login();
  if (login && (!server || chosen.server == login->server)) chosen = *login;
  if (token) chosen.token = trim(*token);
  chosen.ca_file = settings.get(setting::kCaFile).value_or(chosen.ca_file);
  return chosen;
}

}  // namespace

struct Context::Parts {
  std::optional<Storage> storage;
  std::optional<Service> service;
  std::optional<ApiClient> client;
  std::unique_ptr<Operations> operations;
};

Context::Context(Arguments arguments, Output& output)
    : arguments_(std::move(arguments)),
      settings_(arguments_),
      json_(settings_.get(setting::kJson)),
      output_(output),
      parts_(std::make_unique<Parts>()) {
  configure_log(settings_.get(setting::kLogLevel), settings_.get(setting::kLogFormat));
}

Context::~Context() = default;

bool Context::is_remote() const {
  const SettingSource server = settings_.source(setting::kServer);
  if (server == settings_.source(setting::kDb)) {
    if (server == SettingSource::none) return read_login().has_value();
    fail(ErrorCode::invalid, "both {} and {} are set; choose a server or a database",
         settings_.origin(setting::kServer), settings_.origin(setting::kDb));
  }
  return server > settings_.source(setting::kDb);
}

ApiClient& Context::client() {
  if (!parts_->client) {
    const SavedLogin chosen = chosen_server(settings_);
    parts_->client.emplace(BaseUrl(chosen.server, "the saved server"), chosen.token, chosen.ca_file,
                           system_clock());
  }
  return *parts_->client;
}

Operations& Context::operations() {
  if (parts_->operations) return *parts_->operations;
  if (is_remote()) {
    parts_->operations = std::make_unique<RemoteOperations>(client());
  } else {
    parts_->operations =
        std::make_unique<Session>(service(), Caller{login_name(), Role::admin, {}});
  }
  return *parts_->operations;
}

Storage& Context::storage(Workload workload) {
  if (is_remote()) {
    fail(ErrorCode::invalid, "this command works on a database, but {} names a server; use --db",
         settings_.get(setting::kServer) ? settings_.origin(setting::kServer) : "'shorty login'");
  }
  if (!parts_->storage) parts_->storage.emplace(settings_, workload);
  return *parts_->storage;
}

Service& Context::service(Workload workload) {
  if (!parts_->service)
    parts_->service.emplace(storage(workload).store(), system_clock(), service_settings());
  return *parts_->service;
}

ServiceSettings Context::service_settings() const {
  ServiceSettings result{.targets = TargetRules(settings_.get(setting::kAllowScheme))};
  if (const auto text = settings_.get(setting::kBaseUrl))
    result.base_url.emplace(*text, settings_.origin(setting::kBaseUrl));
  result.shared_by_default = settings_.get(setting::kSharedByDefault);
  result.ids.datacenter = static_cast<int>(settings_.get(setting::kDatacenter));
  if (const auto machine = settings_.get(setting::kMachine))
    result.ids.machine = static_cast<int>(*machine);
  if (const auto epoch = settings_.get(setting::kEpoch)) result.ids.epoch = parse_epoch(*epoch);
  return result;
}

void Context::warn_of_missing_database() const {
  if (!parts_->service || parts_->storage->sqlite() == nullptr) return;
  const auto db = settings_.get(setting::kDb);
  if (!db || access(db->as_path.c_str(), F_OK) == 0) return;
  print_message(fmt::format("warning: there is no database at {}; check {}",
                            quote_path(db->as_path), settings_.origin(setting::kDb)));
}

}  // namespace shorty::cli
