#pragma once

#include "shorty/http/client/api_client.h"
#include "shorty/service/operations.h"

namespace shorty {

/// The operations on a server, with the permissions of the client's token.
class RemoteOperations final : public Operations {
 public:
  explicit RemoteOperations(ApiClient& client) : client_(client) {}

  std::vector<Created> create_links(std::span<const LinkInput> inputs) override;
  Resolution resolve(std::string_view pasted) override;
  LinkPage list_links(const LinkQuery& query) override;
  LinkView get_link(std::string_view key) override;
  LinkView edit_link(std::string_view key, const LinkInput& input) override;
  void delete_link(std::string_view key) override;
  LinkStats link_stats(std::string_view key, std::int64_t days) override;

  void issue_ids(const IdRequest& request, const IdSink& sink) override;

  User add_user(std::string_view name, bool admin) override;
  User set_admin(std::string_view name, bool admin) override;
  std::vector<User> list_users() override;
  void remove_user(std::string_view name) override;

  NewToken create_token(const TokenRequest& request) override;
  std::vector<Token> list_tokens() override;
  void revoke_token(std::string_view id) override;

 private:
  ApiClient& client_;
};

}  // namespace shorty
