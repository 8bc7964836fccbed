#pragma once

#include <functional>
#include <string>

#include "shorty/http/routing/parameters.h"
#include "shorty/http/transport/request.h"

namespace httplib {
struct Response;
}

namespace shorty {

using Response = httplib::Response;

/// `form` is empty if the body claims to be a multipart form and is not one.
using Responder = std::function<void(const std::optional<Parameters>& form, Response& response)>;

/// Has cpp-httplib decode the request's multipart form if `wants_form`, call `respond`, and append
/// the reply to `output`. Returns the status. `respond` must not throw.
int run_through_httplib(const Request& request, bool wants_form, const Responder& respond,
                        std::string& output);

void set_status(Response& response, int status);
void set_header(Response& response, const std::string& name, const std::string& value);
void set_body(Response& response, const std::string& content_type, std::string body);

/// Forgets what a handler wrote before it failed.
void clear(Response& response);

}  // namespace shorty
