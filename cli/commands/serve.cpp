#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "cli/cluster_parts.h"
#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/server_files.h"
#include "cli/settings/server_settings.h"
#include "shorty/base/log.h"
#include "shorty/http/routing/gateway.h"
#include "shorty/http/transport/server.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/background_jobs.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty::cli {
namespace {

// How long a write waits for another process's, while serving and while stopping.
constexpr std::int64_t kPatienceMs = 10 * kSecondMs;
constexpr std::int64_t kStoppingPatienceMs = 500;

GatewaySettings gateway_settings(const Settings& settings) {
  GatewaySettings result;
  result.gate.mode = settings.get(setting::kAuth);
  result.gate.calls_per_minute = settings.get(setting::kRateLimit);
  for (const std::string& cidr : settings.get(setting::kTrustedProxy))
    result.gate.trusted_proxies.emplace_back(cidr);
  result.cdn_ttl_ms = settings.get(setting::kCdnTtl);
  result.role = settings.get(setting::kRole);
  return result;
}

void or_warn(std::string_view consequence, const std::function<void()>& task) {
  try {
    task();
  } catch (const Error& error) {
    log(LogLevel::warn, fmt::format("{}: {}", consequence, error.what()));
  }
}

/// A database that can be read is enough to redirect, so only one that cannot stops the start.
void open_store(Service& service, const SqliteDatabase* file) {
  if (file != nullptr && !inspect_database_file(file->path()).has_content)
    return service.remember_base_url();
  service.store().read([](Tables& tables) { tables.ids.state(); });
  or_warn("only redirects will work", [&] { service.remember_base_url(); });
}

/// Whatever still waits then, for a clock or a disk, has promised nothing to anyone.
void exit_within_two_seconds() {
  std::signal(SIGALRM, [](int /*signal*/) { _exit(0); });
  const itimerval once{.it_interval = {}, .it_value = {.tv_sec = 1, .tv_usec = 900'000}};
  setitimer(ITIMER_REAL, &once, nullptr);
}

int run(Context& context) {
  const Settings& settings = context.settings();
  if (settings.source(setting::kServer) == SettingSource::flag)
    fail(ErrorCode::invalid, "serve works on a database, not --server");
  ServerFiles files(settings);
  ServiceSettings service_settings = context.service_settings();
  if (const auto warning = epoch_warning(service_settings.ids.epoch.value_or(kDefaultEpoch)))
    log(LogLevel::warn, *warning);
  service_settings.ids.named_layouts = settings.get(setting::kNamedLayout);
  service_settings.ids.range_size = settings.get(setting::kRangeSize);
  service_settings.cache_bytes =
      static_cast<std::size_t>(settings.get(setting::kCacheMb)) * 1024 * 1024;
  const auto threads = static_cast<int>(settings.get(setting::kThreads).value_or(0));
  GatewaySettings gateway_options = gateway_settings(settings);
  const std::optional<std::int64_t> drain_ms = settings.get(setting::kDrain);
  const std::string_view scheme = files.tls() != nullptr ? "https" : "http";

  Server server(settings.get(setting::kListen));
  gateway_options.gate.listens_on_loopback = server.is_loopback();
  if (!service_settings.base_url) {
    service_settings.base_url.emplace(fmt::format("{}://localhost:{}", scheme, server.port()));
  }
  gateway_options.access_log = files.open_access_log();

  Storage storage(settings, Workload::server);
  SqliteDatabase* const file = storage.sqlite();
  if (file != nullptr) file->set_patience_ms(kPatienceMs);
  const ClusterParts cluster(settings, storage);
  service_settings.ids.range_service = cluster.range_service();
  gateway_options.copies = cluster.copies();
  Service service(storage.store(), system_clock(), service_settings);
  open_store(service, file);
  VisitBuffer visits(service.store());
  const BackgroundJobs jobs(service, visits, serves(gateway_options.role, NodeRole::create));
  Gateway gateway(service, visits, gateway_options);
  gateway.metrics().add_source([&](std::string& text) { files.write_metrics(text); });
  log(LogLevel::info, gateway.gate().describe_mode());

  Server::Events events;
  events.on_ready = [&] {
    log(LogLevel::info, "short URLs start with " + service.rules().base_url().text() + '/');
    log(LogLevel::info, fmt::format("listening on {}://{}", scheme, server.address()));
  };
  events.on_reload = [&] {
    if (files.reload()) log(LogLevel::info, "reloaded");
  };
  events.on_drain = [&] {
    log(LogLevel::info, "stopping");
    gateway.start_draining();
    return drain_ms.value_or(file != nullptr ? 0 : setting::kClusterDrainMs);
  };
  events.on_stop = [&] {
    if (file != nullptr) file->set_patience_ms(kStoppingPatienceMs);
    exit_within_two_seconds();
  };
  server.run(gateway, files.tls(), threads, events);
  return 0;
}

std::vector<Option> options() {
  std::vector<Option> options = setting_options(SettingScope::server);
  const std::vector<Option> generator = setting_options(SettingScope::generator);
  options.insert(options.end(), generator.begin(), generator.end());
  return options;
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Answer redirects, the API and the web page over HTTP",
          .options = options(),
          .examples = {"shorty serve",
                       "shorty serve --listen 0.0.0.0:443 --base-url https://sho.example \\\n"
                       "    --tls-cert fullchain.pem --tls-key key.pem"},
          .run = run};
}

}  // namespace shorty::cli
