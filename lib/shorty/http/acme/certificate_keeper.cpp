#include "shorty/http/acme/certificate_keeper.h"

#include <unistd.h>

#include <algorithm>

#include "shorty/base/log.h"
#include "shorty/base/net/ip_address.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/http/acme/acme_order.h"

namespace shorty {
namespace {

constexpr std::chrono::milliseconds kTick(250);

}  // namespace

bool can_be_certified(std::string_view host) {
  const auto fits = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '.'; };
  return !host.empty() && std::all_of(host.begin(), host.end(), fits) && !IpAddress::parse(host);
}

CertificateKeeper::CertificateKeeper(AcmeSettings settings, TlsIdentity& tls, const Clock& clock)
    : settings_(std::move(settings)),
      tls_(tls),
      clock_(clock),
      web_(settings_.ca_file, "--acme-ca-file"),
      folder_(settings_.folder, settings_.directory_url) {}

CertificateKeeper::~CertificateKeeper() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void CertificateKeeper::start() {
  thread_ = std::thread([this] { run(); });
}

void CertificateKeeper::keep(const std::vector<std::string>& hosts) {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, Name> names;
  for (const std::string& host : hosts) {
    if (!can_be_certified(host)) {
      if (std::find(hosts_.begin(), hosts_.end(), host) == hosts_.end())
        log(LogLevel::warn, fmt::format("{} is no DNS name, so it gets no certificate", host));
    } else if (!names.contains(host) && !tls_.was_given_one_for(host)) {
      const auto known = names_.find(host);
      names.emplace(host, known != names_.end() ? known->second : stored(host));
    }
  }
  hosts_ = hosts;
  names_ = std::move(names);
  publish();
}

CertificateKeeper::Name CertificateKeeper::stored(const std::string& host) const {
  const CertificateFiles files = folder_.files_of(host);
  if (access(files.chain.c_str(), F_OK) != 0) return {};
  try {
    const Certificate certificate = tls_.load(files);
    if (!certificate.is_for(host.c_str(), Certificate::Wildcards::ignored)) return {};
    return {certificate, renewal_time(certificate.starts_at(), certificate.expires_at())};
  } catch (const Error& error) {
    log(LogLevel::warn, fmt::format("ordering a new certificate: {}", error.what()));
    return {};
  }
}

void CertificateKeeper::publish() {
  TlsIdentity::Certificates certificates;
  for (const auto& [host, name] : names_) {
    // The first one serves the clients that ask for no name.
    if (name.certificate) {
      certificates.insert(host == hosts_.front() ? certificates.begin() : certificates.end(),
                          *name.certificate);
    }
  }
  tls_.set_obtained(std::move(certificates));
}

void CertificateKeeper::retry_now() {
  const std::scoped_lock lock(mutex_);
  for (auto& [host, name] : names_) name.paused_until_ms = INT64_MIN;
}

std::optional<std::string> CertificateKeeper::next_due() const {
  const std::int64_t steady_ms = clock_.steady_ms();
  const UnixMs now = clock_.now();
  std::optional<std::string> next;
  // The one that has failed least, so that a name that keeps failing holds up no other.
  int fewest_failures = INT32_MAX;
  for (const auto& [host, name] : names_) {
    if (now < name.renew_at || name.failures >= fewest_failures ||
        steady_ms < std::max({name.paused_until_ms, name.barred_until_ms, all_barred_until_ms_})) {
      continue;
    }
    next = host;
    fewest_failures = name.failures;
  }
  return next;
}

void CertificateKeeper::run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const std::optional<std::string> host = next_due();
    if (!host) {
      wake_.wait_for(lock, kTick);
      continue;
    }
    lock.unlock();
    std::optional<Certificate> certificate;
    std::optional<AcmeRefusal> refusal;
    try {
      certificate = obtain(*host);
    } catch (const AcmeRefusal& error) {
      refusal = error;
    } catch (const std::exception& error) {
      refusal.emplace(AcmeRefusal::Kind::outage, error.what());
    }
    lock.lock();
    const auto name = names_.find(*host);
    if (stopping_ || name == names_.end()) continue;
    if (certificate) note_success(*host, name->second, std::move(*certificate));
    if (refusal) note_failure(*host, name->second, *refusal);
  }
}

Certificate CertificateKeeper::obtain(const std::string& host) {
  if (!unsaved_.contains(host)) {
    AcmeAccount account(web_, clock_, settings_.directory_url, folder_.account_key(),
                        settings_.email);
    AcmeOrder order(account, challenge_, clock_, [this](std::int64_t ms) { pause(ms); });
    const PrivateKey key = PrivateKey::generate();
    unsaved_.emplace(host, order.obtain(host, key) + '\n' + key.pem());
  }
  try {
    folder_.save(host, unsaved_.at(host));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid) throw;
    unsaved_.erase(host);
    throw AcmeRefusal(AcmeRefusal::Kind::verdict, error.what());
  }
  unsaved_.erase(host);
  return tls_.load(folder_.files_of(host));
}

void CertificateKeeper::pause(std::int64_t duration_ms) {
  std::unique_lock lock(mutex_);
  if (wake_.wait_for(lock, std::chrono::milliseconds(duration_ms), [&] { return stopping_; }))
    fail(ErrorCode::unavailable, "the server is stopping");
}

void CertificateKeeper::note_success(const std::string& host, Name& name, Certificate certificate) {
  const UnixMs starts_at = certificate.starts_at();
  const UnixMs expires_at = certificate.expires_at();
  name = {std::move(certificate), renewal_time(starts_at, expires_at)};
  // If this clock is far ahead, every new certificate looks due at once.
  name.barred_until_ms = clock_.steady_ms() + std::min((expires_at - starts_at) / 3, kDayMs);
  publish();
  log(LogLevel::info, fmt::format("got a certificate for {}, valid until {}; it is renewed at {}",
                                  host, format_time(expires_at), format_time(name.renew_at)));
}

void CertificateKeeper::note_failure(const std::string& host, Name& name,
                                     const AcmeRefusal& refusal) {
  // A network that was slow to come up must not lengthen the pause after a first verdict.
  if (std::exchange(name.last_failure, refusal.kind) == AcmeRefusal::Kind::outage &&
      refusal.kind == AcmeRefusal::Kind::verdict) {
    name.failures = 0;
  }
  const std::int64_t steady_ms = clock_.steady_ms();
  const std::int64_t pause_ms = pause_after_ms(refusal.kind, ++name.failures);
  name.paused_until_ms = steady_ms + pause_ms;
  name.barred_until_ms = steady_ms + refusal.retry_after_ms;
  if (refusal.kind == AcmeRefusal::Kind::outage) all_barred_until_ms_ = name.barred_until_ms;
  const std::string meanwhile =
      name.certificate ? ", and the old one ends at " + format_time(name.certificate->expires_at())
                       : "";
  log(LogLevel::warn,
      fmt::format("cannot get a certificate for {}: {}; the next try is in {}{}", host,
                  refusal.what(), format_duration(std::max(pause_ms, refusal.retry_after_ms)),
                  meanwhile));
}

}  // namespace shorty
