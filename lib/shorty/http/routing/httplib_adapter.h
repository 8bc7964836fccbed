#pragma once

#include <functional>
#include <string>

#include "shorty/http/routing/parameters.h"
#include "shorty/http/transport/reply_head.h"

namespace httplib {
struct Request;
struct Response;
}  // namespace httplib

namespace shorty {

using Response = httplib::Response;

/// Must not throw.
using Responder = std::function<void(const httplib::Request& request, Response& response)>;

/// Gives the request to a httplib::Server, which decodes its multipart form if `wants_form`, calls
/// `respond`, and appends the reply to `output`. Returns the status.
int run_through_httplib(const Request& request, bool wants_form, const Responder& respond,
                        std::string& output);

/// The reply that `fill` makes, for a request that no handler sees.
ReadyReply ready_reply(const std::function<void(Response&)>& fill);

/// The fields of a multipart or URL-encoded body. Throws Error(invalid) if it cannot be read.
Parameters form_of(const httplib::Request& request);

void set_status(Response& response, int status);
void set_header(Response& response, const std::string& name, const std::string& value);
/// Keeps the headers that have that name already.
void add_header(Response& response, const std::string& name, const std::string& value);
void set_body(Response& response, const std::string& content_type, std::string body);

/// Forgets what a handler wrote before it failed.
void clear(Response& response);

}  // namespace shorty
