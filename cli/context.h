#pragma once

#include <memory>
#include <string>

#include "cli/io/output.h"
#include "cli/parsing/command.h"
#include "cli/settings/settings.h"
#include "cli/storage.h"

namespace shorty {
class ApiClient;
class Operations;
class Service;
struct ServiceSettings;
}  // namespace shorty

namespace shorty::cli {

/// What a command works with. It wires the parts together, each on first use, so that a command
/// touches only what it needs.
class Context {
 public:
  Context(Arguments arguments, Output& output);
  ~Context();

  [[nodiscard]] const Arguments& arguments() const { return arguments_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] bool json() const { return json_; }
  Output& output() { return output_; }

  /// Whether the `server` setting beats `db`. Throws Error(invalid) for a tie.
  [[nodiscard]] bool is_remote() const;

  /// On the server or on the database, as the settings say.
  Operations& operations();

  /// For a command that has found is_remote to hold.
  ApiClient& client();

  /// These two are for commands that work only on a database, and throw Error(invalid) if a server
  /// is chosen. The first call decides the workload.
  Storage& storage(Workload workload = Workload::command);
  Service& service(Workload workload = Workload::command);
  [[nodiscard]] ServiceSettings service_settings() const;

  /// Call after the command. A file that is not there reads as an empty database, so without this
  /// a mistyped `--db` would look like lost links.
  void warn_of_missing_database() const;

 private:
  struct Parts;

  const Arguments arguments_;
  const Settings settings_;
  const bool json_;
  Output& output_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace shorty::cli
