#pragma once

#include "shorty/http/client/api_client.h"
#include "shorty/transfer/export/export.h"
#include "shorty/transfer/import/import.h"

namespace shorty {

/// As import_links, on a server. An empty `options.user` is the token's owner.
ImportSummary import_remotely(ApiClient& client, const ByteSource& source,
                              const ImportOptions& options, ImportListener& listener);

/// As export_links, but `write` gets pieces of any size.
void export_remotely(ApiClient& client, ExportFormat format,
                     const std::function<void(std::string_view)>& write);

}  // namespace shorty
