#include "cli/server_files.h"

#include <map>

#include "cli/https_settings.h"
#include "cli/settings/server_settings.h"
#include "shorty/base/error.h"
#include "shorty/http/monitoring/metrics.h"

namespace shorty::cli {
namespace {

std::vector<CertificateFiles> certificate_files(const Settings& settings) {
  const std::vector<std::string> chains = settings.get(setting::kTlsCert);
  const std::vector<std::string> keys = settings.get(setting::kTlsKey);
  if (chains.size() != keys.size()) {
    fail(ErrorCode::invalid,
         "give both --tls-cert and --tls-key, in pairs; certificates given: {}, keys: {}",
         chains.size(), keys.size());
  }
  std::vector<CertificateFiles> pairs;
  for (std::size_t i = 0; i < chains.size(); ++i) pairs.push_back({chains[i], keys[i]});
  return pairs;
}

}  // namespace

ServerFiles::ServerFiles(const Settings& settings) : settings_(settings) {
  const std::optional<AcmeSettings> acme = acme_settings(settings);
  if (const auto pairs = certificate_files(settings); acme || !pairs.empty())
    tls_.emplace(pairs, system_clock());
  if (acme) keeper_.emplace(*acme, *tls_, system_clock());
  if (const auto path = settings.get(setting::kGeoip)) countries_.emplace(*path);
}

AccessLog* ServerFiles::open_access_log() {
  const auto file = settings_.get(setting::kAccessLog);
  if (!file) return nullptr;
  return &access_log_.emplace(file->as_written == "-" ? std::nullopt
                                                      : std::optional(file->as_path));
}

bool ServerFiles::reload() {
  bool took_all = !tls_ || tls_->reload();
  if (keeper_) keeper_->retry_now();
  const auto renew = [&](std::string_view what, const auto& read_again) {
    try {
      read_again();
    } catch (const Error& error) {
      log(LogLevel::warn, fmt::format("keeping the old {}: {}", what, error.what()));
      took_all = false;
    }
  };
  if (access_log_) renew("access log", [&] { access_log_->reopen(); });
  if (countries_) renew("countries", [&] { countries_->reload(); });
  return took_all;
}

void ServerFiles::write_metrics(std::string& text) const {
  write_metric(text, "shorty_log_lines_dropped_total",
               "Lines that a log's pipe or disk could not take.", "log",
               {{"server", log_.dropped()}, {"access", access_log_ ? access_log_->dropped() : 0}});
  std::map<std::string, std::int64_t> expiries;
  if (const auto certificates = tls_ ? tls_->certificates() : nullptr) {
    for (const Certificate& certificate : *certificates)
      expiries.emplace(certificate.files().chain, certificate.expires_at() / kSecondMs);
  }
  write_metric(text, "shorty_tls_certificate_expiry_timestamp_seconds",
               "When each certificate in use expires, in Unix time.", "file",
               {expiries.begin(), expiries.end()});
}

}  // namespace shorty::cli
