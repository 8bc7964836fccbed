#pragma once

#include <string>
#include <string_view>

#include "shorty/transfer/import/import.h"

namespace shorty {

/// Turns each rejection, warning and result of an import into one line of JSON.
class MessageWriter : public ImportListener {
 public:
  void rejected(std::int64_t line, const Error& error) final;
  void warn(std::string_view message) final;
  void placed(const RowResult& row) final;

 protected:
  virtual void write(const std::string& message) = 0;
};

/// Tells a listener what a MessageWriter was told. Throws Error(invalid).
void replay_message(std::string_view message, ImportListener& listener);

/// The count of updated links is there only for an update.
std::string summary_json(const ImportSummary& summary, bool is_update);

}  // namespace shorty
