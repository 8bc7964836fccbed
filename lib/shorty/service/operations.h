#pragma once

#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "shorty/base/error.h"
#include "shorty/base/json/json_form.h"
#include "shorty/ids/id_request.h"
#include "shorty/service/links/link_operations.h"

namespace shorty {

class Session;

/// A request with room for its reply, whatever their types.
class Operation {
 public:
  virtual ~Operation() = default;

  [[nodiscard]] virtual std::type_index type() const = 0;
  virtual Members request_members() = 0;
  virtual Members reply_members() = 0;
  virtual std::string reply_json() = 0;
  virtual void perform_in(Session& session) = 0;
};

/// A request is a struct that names its `Reply`, and has a function `perform(Session&, request)`.
template <typename Request>
struct OperationFor final : Operation {
  explicit OperationFor(Request given = {}) : request(std::move(given)) {}

  [[nodiscard]] std::type_index type() const override { return typeid(Request); }
  Members request_members() override { return members_of(request); }
  Members reply_members() override { return members_of(reply); }
  std::string reply_json() override { return to_json(reply); }
  void perform_in(Session& session) override { reply = perform(session, request); }

  Request request;
  typename Request::Reply reply{};
};

/// All that one caller can ask, of a database or of a server alike. Failures are thrown as Error.
class Operations {
 public:
  virtual ~Operations() = default;

  template <typename Request>
  typename Request::Reply run(Request request) {
    OperationFor<Request> operation(std::move(request));
    carry_out(operation);
    return std::move(operation.reply);
  }

  virtual void carry_out(Operation& operation) = 0;

  // These two come in bulk, and a database does them faster than one at a time.

  /// One result for each request. A bad one fails alone.
  virtual std::vector<Created> create_links(std::span<const CreateLink> requests) = 0;
  virtual void issue_ids(const IdRequest& request, const IdSink& sink) = 0;
};

}  // namespace shorty
