#include "shorty/store/postgres/postgres_url.h"

#include <algorithm>
#include <vector>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/store/postgres/libpq.h"

namespace shorty {
namespace {

using Options = std::map<std::string, std::string>;

std::vector<std::string> list_of(const Options& options, const std::string& name) {
  const auto found = options.find(name);
  if (found == options.end()) return {};
  const auto parts = split(found->second, ',');
  return {parts.begin(), parts.end()};
}

/// The host and port at each place of the lists.
std::vector<std::pair<std::string, std::string>> hosts_of(const Options& options) {
  const std::vector<std::string> ports = list_of(options, "port");
  std::vector<std::pair<std::string, std::string>> hosts;
  for (std::string& host : list_of(options, options.contains("host") ? "host" : "hostaddr")) {
    std::string port = ports.empty() ? "" : ports[hosts.size() % ports.size()];
    hosts.emplace_back(std::move(host), port.empty() ? "5432" : std::move(port));
  }
  return hosts;
}

}  // namespace

std::string one_line(std::string_view message) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(message, '\n')) {
    if (!line.empty() && !line.starts_with('\t')) lines.emplace_back(line);
  }
  return escape_controls(join(lines, "; "));
}

PostgresUrl::PostgresUrl(const std::string& url, std::string_view origin, bool needs_primary)
    // A peer that has vanished sends no reset, so only TCP's own timers can tell.
    : options_{{"connect_timeout", "2"},  {"fallback_application_name", "shorty"},
               {"keepalives_idle", "10"}, {"keepalives_interval", "2"},
               {"keepalives_count", "3"}, {"tcp_user_timeout", "15000"}} {
  // libpq's own complaint would repeat the URL.
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      LIBPQ(PQconninfoParse)(url.c_str(), nullptr), LIBPQ(PQconninfoFree));
  for (const auto* option = parsed.get(); option != nullptr && option->keyword != nullptr;
       ++option) {
    if (option->val != nullptr) options_[option->keyword] = option->val;
  }
  options_["client_encoding"] = "UTF8";
  options_["target_session_attrs"] = needs_primary ? "primary" : "any";
  std::vector<std::string> places;
  for (const auto& [host, port] : hosts_of(options_))
    places.push_back(fmt::format("{}:{}", host, port));
  name_ = join(places, ",") + '/' + join(list_of(options_, "dbname"), ",");
  // A bare @ or / in a password puts the rest of it among the hosts or in the name.
  if (!parsed || contains(name_, '@')) {
    fail(ErrorCode::invalid,
         "{} is not a URL like postgresql://USER:PASSWORD@HOST:PORT/NAME with libpq's parameters; "
         "percent-encode any @ / or % in the password",
         origin);
  }
}

PostgresHandle PostgresUrl::connect() {
  Options options = options_;
  const auto hosts = hosts_of(options_);
  for (const char* name : {"host", "hostaddr", "port"}) {
    std::vector<std::string> list = list_of(options, name);
    if (list.size() < 2 || list.size() != hosts.size()) continue;
    std::rotate(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(first_host_.load()),
                list.end());
    options[name] = join(list, ",");
  }
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : options) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  PostgresHandle handle(LIBPQ(PQconnectdbParams)(names.data(), values.data(), 0), LIBPQ(PQfinish));
  if (LIBPQ(PQstatus)(handle.get()) != CONNECTION_OK) {
    fail(ErrorCode::unavailable, "cannot reach the database {}: {}", quote(name_),
         one_line(LIBPQ(PQerrorMessage)(handle.get())));
  }
  const std::pair<std::string, std::string> reached(LIBPQ(PQhost)(handle.get()),
                                                    LIBPQ(PQport)(handle.get()));
  const auto place = std::find(hosts.begin(), hosts.end(), reached);
  if (place != hosts.end()) first_host_ = static_cast<std::size_t>(place - hosts.begin());
  return handle;
}

}  // namespace shorty
