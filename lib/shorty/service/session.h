#pragma once

#include "shorty/accounts/accounts.h"
#include "shorty/service/operations.h"

namespace shorty {

class Service;
struct Tables;

/// The operations on a store, with the permissions of one caller. Cheap to make.
class Session final : public Operations {
 public:
  Session(Service& service, Caller caller) : service_(service), caller_(std::move(caller)) {}

  [[nodiscard]] const Caller& caller() const { return caller_; }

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
  Link owned_link(Tables& tables, std::string_view key) const;
  void forget_cached(const Link& link);

  Service& service_;
  Caller caller_;
};

}  // namespace shorty
