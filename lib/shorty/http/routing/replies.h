#pragma once

#include <string>

#include "shorty/base/error.h"
#include "shorty/http/routing/httplib_adapter.h"

namespace shorty {

/// The one mapping from a failure to a status.
int http_status(ErrorCode code);

void send_json(Response& response, int status, std::string json);

/// RFC 9457 problem details. A `status` of 0 stands for the code's own.
void send_problem(Response& response, const Error& error, int status = 0);

void send_rate_limited(Response& response, std::string_view limit, std::int64_t wait_s);

/// A page under a Content-Security-Policy that allows only this server's own assets.
void send_page(Response& response, int status, std::string html);

}  // namespace shorty
