#include "cli/context.h"

#include "cli/settings/environment.h"
#include "shorty/base/log.h"
#include "shorty/base/text/text.h"
#include "shorty/http/client/remote_operations.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/service.h"
#include "shorty/service/session.h"

namespace shorty::cli {

struct Context::Parts {
  std::optional<Storage> storage;
  std::optional<Service> service;
  std::optional<ApiClient> client;
  std::unique_ptr<Operations> operations;
};

Context::Context(Arguments arguments, Output& output)
    : arguments_(std::move(arguments)),
      settings_(arguments_),
      json_(settings_.flag("json")),
      output_(output),
      parts_(std::make_unique<Parts>()) {
  const auto level = settings_.choice("log-level", {"debug", "info", "warn", "error", "off"});
  const auto format = settings_.choice("log-format", {"text", "json"});
  configure_log(level ? static_cast<LogLevel>(*level) : LogLevel::info,
                format ? static_cast<LogFormat>(*format) : LogFormat::text);
}

Context::~Context() = default;

bool Context::is_remote() const {
  const SettingSource server = settings_.source("server");
  if (server != SettingSource::none && server == settings_.source("db")) {
    fail(ErrorCode::invalid, "both {} and {} are set; choose a server or a database",
         settings_.origin("server"), settings_.origin("db"));
  }
  return server > settings_.source("db");
}

Operations& Context::operations() {
  if (parts_->operations) return *parts_->operations;
  if (is_remote()) {
    parts_->client.emplace(
        BaseUrl(settings_.text("server").value_or(""), settings_.origin("server")),
        std::string(trim(settings_.text("token").value_or(""))),
        settings_.path("ca-file").value_or(""), system_clock());
    parts_->operations = std::make_unique<RemoteOperations>(*parts_->client);
  } else {
    parts_->operations =
        std::make_unique<Session>(service(), Caller{login_name(), Role::admin, {}});
  }
  return *parts_->operations;
}

Storage& Context::storage(Workload workload) {
  if (is_remote()) {
    fail(ErrorCode::invalid, "this command works on a database, but {} names a server; use --db",
         settings_.origin("server"));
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
  ServiceSettings result{.targets = TargetRules(settings_.list("allow-scheme"))};
  if (const auto text = settings_.text("base-url"))
    result.base_url.emplace(*text, settings_.origin("base-url"));
  result.ids.datacenter =
      static_cast<int>(settings_.integer("datacenter", 0, kDatacenters - 1).value_or(0));
  if (const auto machine = settings_.integer("machine", 0, kMachines - 1)) {
    result.ids.machine = static_cast<int>(*machine);
  }
  if (const auto epoch = settings_.text("epoch")) result.ids.epoch = parse_epoch(*epoch);
  return result;
}

}  // namespace shorty::cli
