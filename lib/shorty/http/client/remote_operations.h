#pragma once

#include <span>
#include <vector>

#include "shorty/http/client/api_client.h"
#include "shorty/service/operations.h"

namespace shorty {

/// The operations on a server, with the permissions of the client's token.
class RemoteOperations final : public Operations {
 public:
  explicit RemoteOperations(ApiClient& client) : client_(client) {}

  void carry_out(Operation& operation) override;
  std::vector<Created> create_links(std::span<const CreateLink> requests) override;
  void issue_ids(const IdRequest& request, const IdSink& sink) override;

 private:
  ApiClient& client_;
};

}  // namespace shorty
