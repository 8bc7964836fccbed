#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/https_settings.h"
#include "cli/node.h"
#include "cli/server_files.h"
#include "cli/settings/server_settings.h"
#include "cli/sign_in_settings.h"
#include "shorty/base/log.h"
#include "shorty/http/routing/gateway.h"
#include "shorty/http/site/plain_port.h"
#include "shorty/http/transport/server.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty::cli {
namespace {

// They wait for the network, and not for the processor.
constexpr std::size_t kClusterLookupThreads = 16;

GatewaySettings gateway_settings(const Settings& settings) {
  GatewaySettings result;
  result.lend_scratch_store = lend_scratch_store;
  result.gate.mode = settings.get(setting::kAuth);
  result.gate.calls_per_minute = settings.get(setting::kRateLimit);
  for (const std::string& cidr : settings.get(setting::kTrustedProxy))
    result.gate.trusted_proxies.emplace_back(cidr);
  result.gate.country_header = proxy_header(settings, setting::kCountryHeader);
  result.gate.user_header = proxy_header(settings, setting::kAuthHeader);
  result.cdn_ttl_ms = settings.get(setting::kCdnTtl);
  result.role = settings.get(setting::kRole);
  return result;
}

/// Tells the keeper the domains' hosts, now and whenever they change.
void follow_domains(CurrentRules& rules, CertificateKeeper& keeper, BackgroundJobs& jobs) {
  auto tell = [&rules, &keeper, told = CurrentRules::Rules()]() mutable {
    const CurrentRules::Rules current = rules.last_seen();
    if (std::exchange(told, current) == current) return false;
    std::vector<std::string> hosts;
    for (const Domains::Entry& domain : current->domains().all())
      hosts.emplace_back(split_authority(domain.base_url.authority()).host);
    keeper.keep(hosts);
    return true;
  };
  tell();
  jobs.start("follow the domains", tell);
}

/// Whatever still waits then, for a clock or a disk, has promised nothing to anyone.
void exit_within_two_seconds() {
  std::signal(SIGALRM, [](int /*signal*/) { _exit(0); });
  const itimerval once{.it_interval = {}, .it_value = {.tv_sec = 1, .tv_usec = 900'000}};
  setitimer(ITIMER_REAL, &once, nullptr);
}

int run_serve(Context& context) {
  const Settings& settings = context.settings();
  if (settings.source(setting::kServer) == SettingSource::flag)
    fail(ErrorCode::invalid, "serve works on a database, not --server");
  ServerFiles files(settings);
  ServiceSettings service_settings = context.service_settings();
  if (const auto warning = epoch_warning(service_settings.ids.epoch.value_or(kDefaultEpoch)))
    log(LogLevel::warn, *warning);
  service_settings.ids.named_layouts = settings.get(setting::kNamedLayout);
  service_settings.ids.range_size = settings.get(setting::kRangeSize);
  const auto threads = static_cast<int>(settings.get(setting::kThreads).value_or(0));
  GatewaySettings gateway_options = gateway_settings(settings);
  std::optional<OidcProvider> provider;
  if (const auto oidc = oidc_settings(settings))
    gateway_options.gate.provider = &provider.emplace(*oidc, system_clock());
  const std::optional<std::int64_t> drain_ms = settings.get(setting::kDrain);
  const std::string_view scheme = files.tls() != nullptr ? "https" : "http";

  const ListenAddresses addresses = listen_addresses(settings);
  Server server(addresses.main, addresses.plain);
  gateway_options.gate.listens_on_loopback = server.is_loopback();
  const auto base_url_origin =
      service_settings.base_url ? CurrentRules::Origin::given : CurrentRules::Origin::by_default;
  if (!service_settings.base_url) {
    service_settings.base_url.emplace(fmt::format("{}://localhost:{}", scheme, server.port()));
  }
  gateway_options.gate.countries = files.countries();
  gateway_options.access_log = files.open_access_log();

  Node node(settings, service_settings, base_url_origin);
  gateway_options.gate.store_is_shared = node.is_in_cluster();
  if (node.is_in_cluster()) gateway_options.lookup_threads = kClusterLookupThreads;
  Gateway gateway(node.service(), node.finder(), node.visits(), gateway_options);
  gateway.metrics().add_source([&](std::string& text) { files.write_metrics(text); });
  log(LogLevel::info, gateway.gate().describe_mode());

  CertificateKeeper* const keeper = files.keeper();
  BackgroundJobs jobs;
  if (keeper != nullptr) follow_domains(node.service().rules(), *keeper, jobs);
  PlainPort plain_port(node.service().rules(), system_clock(),
                       keeper != nullptr ? &keeper->challenge() : nullptr);

  Server::Events events;
  events.on_ready = [&] {
    log(LogLevel::info, "short URLs start with " + service_settings.base_url->text() + '/');
    if (addresses.plain)
      log(LogLevel::info, fmt::format("redirecting http://{} to HTTPS", server.plain_address()));
    log(LogLevel::info, fmt::format("listening on {}://{}", scheme, server.address()));
    if (keeper != nullptr) keeper->start();
  };
  events.on_reload = [&] {
    if (files.reload()) log(LogLevel::info, "reloaded");
  };
  events.on_drain = [&] {
    log(LogLevel::info, "stopping");
    gateway.start_draining();
    return drain_ms.value_or(node.is_in_cluster() ? setting::kClusterDrainMs : 0);
  };
  events.on_stop = [&] {
    gateway.stop_long_work();
    node.hurry();
    exit_within_two_seconds();
  };
  server.run(gateway, plain_port, files.tls(), threads, events);
  return 0;
}

std::vector<Option> serve_options() {
  std::vector<Option> options = setting_options(SettingScope::server);
  const std::vector<Option> generator = setting_options(SettingScope::generator);
  options.insert(options.end(), generator.begin(), generator.end());
  return options;
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Answer redirects, the API and the web page over HTTP",
          .options = serve_options(),
          .examples = {"shorty serve", "shorty serve --base-url https://sho.example --acme",
                       "shorty serve --listen 0.0.0.0:443 --base-url https://sho.example \\\n"
                       "    --tls-cert fullchain.pem --tls-key key.pem"},
          .run = run_serve};
}

}  // namespace shorty::cli
