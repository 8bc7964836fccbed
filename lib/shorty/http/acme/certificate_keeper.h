#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "shorty/http/acme/acme_folder.h"
#include "shorty/http/acme/open_challenge.h"
#include "shorty/http/acme/retry_schedule.h"
#include "shorty/http/client/web_client.h"
#include "shorty/http/transport/tls.h"

namespace shorty {

struct AcmeSettings {
  std::string directory_url;
  /// These two may be empty.
  std::string email;
  std::string ca_file;
  /// Where keys and certificates are kept.
  std::string folder;
};

/// Whether a host is a DNS name, as opposed to an address.
bool can_be_certified(std::string_view host);

/// Keeps a current certificate in a TlsIdentity for each name that it is given, and for no other.
/// It orders them on its own thread, one at a time. Thread-safe.
class CertificateKeeper {
 public:
  /// Throws Error for a CA file or a folder that cannot be used.
  CertificateKeeper(AcmeSettings settings, TlsIdentity& tls, const Clock& clock);
  /// Waits for a call to the authority that is under way.
  ~CertificateKeeper();

  /// Replaces the hosts. Certificates that are stored for them are in use when it returns. Hosts
  /// that a certificate of the operator's covers are left to that.
  void keep(const std::vector<std::string>& hosts);

  /// Call it once the plain port answers.
  void start();

  /// Ends the pauses after failures, but not those that the authority asked for.
  void retry_now();

  [[nodiscard]] const OpenChallenge& challenge() const { return challenge_; }

 private:
  struct Name {
    std::optional<Certificate> certificate;
    /// By the wall clock, as a certificate's dates are.
    UnixMs renew_at = 0;
    /// These two are steady times: our own pause after a failure, and the authority's Retry-After.
    std::int64_t paused_until_ms = INT64_MIN;
    std::int64_t barred_until_ms = INT64_MIN;
    int failures = 0;
    AcmeRefusal::Kind last_failure = AcmeRefusal::Kind::outage;
  };

  void run();
  [[nodiscard]] std::optional<std::string> next_due() const;
  Certificate obtain(const std::string& host);
  void pause(std::int64_t duration_ms);
  void note_success(const std::string& host, Name& name, Certificate certificate);
  void note_failure(const std::string& host, Name& name, const AcmeRefusal& refusal);
  [[nodiscard]] Name stored(const std::string& host) const;
  void publish();

  const AcmeSettings settings_;
  TlsIdentity& tls_;
  const Clock& clock_;
  const WebClient web_;
  const AcmeFolder folder_;
  OpenChallenge challenge_;
  /// Keys and chains that a full disk refused, so that they are not ordered again. The thread's
  /// own.
  std::map<std::string, std::string> unsaved_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::string> hosts_;
  std::map<std::string, Name> names_;
  std::int64_t all_barred_until_ms_ = INT64_MIN;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace shorty
