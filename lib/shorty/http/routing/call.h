#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/base/json/json.h"
#include "shorty/http/routing/httplib_adapter.h"
#include "shorty/http/routing/node_role.h"
#include "shorty/service/session.h"

namespace shorty {

class Gatekeeper;
class LinkFinder;
class Redirector;
class RequestMetrics;
class VisitBuffer;

/// Runs work on an empty store that nothing outlives.
using LendScratchStore = std::function<void(const std::function<void(Store&)>& work)>;

/// What all handlers share.
struct Site {
  Service& service;
  const BaseUrl& base_url;
  Gatekeeper& gate;
  Redirector& redirector;
  LinkFinder& finder;
  VisitBuffer& visits;
  RequestMetrics& metrics;
  /// How long a shared cache may keep a redirect; 0 for not at all.
  std::int64_t cdn_ttl_ms;
  NodeRole role;
  /// It has been told to stop, and serves on until the load balancer has noticed.
  std::atomic<bool> draining{false};
  /// Long work gives up, since the server is about to stop.
  std::atomic<bool> stopping{false};
  LendScratchStore lend_scratch_store;
};

/// One request, as its handler sees it.
struct Call {
  Site& site;
  /// Its path, target and headers are as they were sent, not percent-decoded.
  const httplib::Request& request;
  /// The same request as the connection read it, with its peer. The Gatekeeper and the visits take
  /// this one, since they also serve the redirects that the event loop answers.
  const Request& received;
  /// Without the base URL's path.
  std::string_view path;
  /// The decoded segments that stand where the route's pattern has braces.
  const Parameters& path_parameters;
  /// Set unless the route is open.
  Caller caller;
  /// The user's name for the access log. An open route that checks a token itself sets it.
  std::string& logged_user;
  /// For a reply that is too large for memory.
  Exchange& exchange;

  [[nodiscard]] Session session() const { return {site.service, caller}; }

  /// `name` must be in the route's pattern.
  [[nodiscard]] std::string parameter(std::string_view name) const {
    return path_parameters.get(name).value();
  }

  /// The first header of that name, in any letter case.
  [[nodiscard]] std::optional<std::string> header(const std::string& name) const;

  /// The domain that its Host header names.
  [[nodiscard]] Domains::Entry domain() const;

  [[nodiscard]] Parameters query() const;

  /// The body, whatever its content type says. An empty one is an empty object.
  [[nodiscard]] Json json() const;

  /// The body's fields, for a route that takes a form.
  [[nodiscard]] Parameters form() const { return form_of(request); }

  /// The base URL's path if the request came with it, so that a page can name its assets.
  [[nodiscard]] std::string_view path_prefix() const {
    return path == received.path ? std::string_view() : site.base_url.path();
  }
};

}  // namespace shorty
