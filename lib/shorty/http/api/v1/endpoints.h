#pragma once

#include <memory>
#include <stdexcept>
#include <string_view>
#include <typeindex>
#include <vector>

#include "shorty/service/operations.h"

namespace shorty {

/// How one operation travels over HTTP. The server's route, the client's call and the entry in the
/// OpenAPI file are all made from this, and from the members of the request and the reply.
struct Endpoint {
  /// These add up.
  enum Trait : unsigned {
    /// It answers 201. Others answer 200, or 204 if their reply has no members.
    creates = 1U << 0U,
    admins_only = 1U << 1U,
    /// A client must not send it again when its reply is lost.
    once_only = 1U << 2U,
  };

  std::type_index type;
  std::unique_ptr<Operation> (*make)();
  std::string_view method;
  std::string_view pattern;
  /// Its operationId, and the names of its body's and its reply's schemas.
  std::string_view id;
  std::string_view body_schema;
  std::string_view reply_schema;
  std::string_view summary;
  unsigned traits = 0;

  [[nodiscard]] bool is(unsigned any_of) const { return (traits & any_of) != 0; }
  [[nodiscard]] int status() const { return reply_schema.empty() ? 204 : is(creates) ? 201 : 200; }

  enum class Place { path, query, header, body };
  [[nodiscard]] Place place_of(const Member& member) const;
};

inline constexpr std::string_view kApiPrefix = "/api/v1";

const std::vector<Endpoint>& all_endpoints();

/// The first for that operation. Throws std::logic_error if it has none.
const Endpoint& endpoint_for(const Operation& operation);

}  // namespace shorty
