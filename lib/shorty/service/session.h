#pragma once

#include <functional>
#include <span>
#include <vector>

#include "shorty/accounts/accounts.h"
#include "shorty/service/operations.h"
#include "shorty/service/service.h"

namespace shorty {

class LinkWriter;

/// The operations on a store, with the permissions of one caller. Cheap to make.
class Session final : public Operations {
 public:
  Session(Service& service, Caller caller) : service_(service), caller_(std::move(caller)) {}

  void carry_out(Operation& operation) override { operation.perform_in(*this); }
  std::vector<Created> create_links(std::span<const CreateLink> requests) override;
  void issue_ids(const IdRequest& request, const IdSink& sink) override;

  // The rest is for the `perform` functions.

  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] Service& service() const { return service_; }
  [[nodiscard]] Store& store() const { return service_.store(); }
  [[nodiscard]] UnixMs now() const { return service_.clock().now(); }

  using Reader = std::function<void(Tables& tables, const LinkRules& rules)>;
  void read(const Reader& work) const;

  /// One transaction in this caller's name, after which this process's cache knows of it.
  using Writer = std::function<void(Tables& tables, LinkWriter& writer)>;
  void write_links(WriteScope scope, const Writer& work) const;

  /// Call it between the transactions of a long job. SQLite's lock has no queue, so a writer in
  /// another process could otherwise wait for the whole job.
  void give_way() const;

 private:
  Service& service_;
  Caller caller_;
};

}  // namespace shorty
