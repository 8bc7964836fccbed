#pragma once

#include <memory>
#include <string>

#include "shorty/base/time/clock.h"

struct ssl_ctx_st;

namespace shorty {

struct CertificateFiles {
  std::string chain;
  std::string key;
};

/// A certificate chain and its key, as read at one moment. Copies share them.
class Certificate {
 public:
  enum class Wildcards { ignored, allowed };

  /// Throws Error(invalid), naming the file at fault.
  explicit Certificate(CertificateFiles files);

  [[nodiscard]] const CertificateFiles& files() const { return files_; }
  [[nodiscard]] ssl_ctx_st* context() const { return context_.get(); }
  [[nodiscard]] UnixMs starts_at() const { return starts_at_; }
  [[nodiscard]] UnixMs expires_at() const { return expires_at_; }

  [[nodiscard]] bool is_for(const char* host, Wildcards wildcards) const;

  /// Why clients would refuse it for its dates, or empty.
  [[nodiscard]] std::string date_fault(UnixMs now) const;

 private:
  CertificateFiles files_;
  std::shared_ptr<ssl_ctx_st> context_;
  UnixMs starts_at_ = 0;
  UnixMs expires_at_ = 0;
};

}  // namespace shorty
