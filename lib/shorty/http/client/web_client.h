#pragma once

#include <map>
#include <string>
#include <string_view>

#include "shorty/base/json/json.h"

namespace shorty {

struct WebRequest {
  std::string method;
  std::string url;
  std::map<std::string, std::string> headers;
  std::string body;
};

struct WebReply {
  int status = 0;
  /// By their names in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  /// Empty if there is none.
  [[nodiscard]] std::string header(const std::string& lower_case_name) const;
  /// Null for a body that is no JSON, such as a proxy's page.
  [[nodiscard]] Json json() const;
};

/// Whether a URL may carry secrets: it is HTTPS, or plain HTTP to this machine.
bool is_private_channel(std::string_view url);

/// Calls other parties' servers, such as a certificate authority or a sign-in provider. It verifies
/// TLS, follows no redirect, and limits a reply's size and time. Thread-safe.
class WebClient {
 public:
  /// With an empty `ca_file`, it trusts what the system does. `ca_setting` names the setting of
  /// that file, for messages. Throws Error(invalid) if the file cannot be read.
  WebClient(std::string ca_file, std::string ca_setting);

  /// Throws Error(unavailable) if no whole reply comes, or the URL is no private channel.
  [[nodiscard]] WebReply send(const WebRequest& request) const;

 private:
  std::string ca_file_;
  std::string ca_setting_;
};

}  // namespace shorty
