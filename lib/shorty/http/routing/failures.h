#pragma once

#include <string_view>

#include "shorty/http/routing/replies.h"
#include "shorty/http/transport/request.h"
#include "shorty/links/urls/base_url.h"

namespace shorty {

/// Whether a browser asks for a link or a page. The routes for programs always answer in JSON.
bool wants_page(const Request& request, const BaseUrl& base_url);

/// A page if the request wants one, and otherwise a problem. A `status` of 0 is the code's own.
void send_failure(const Request& request, const BaseUrl& base_url, const Error& error,
                  Response& response, int status = 0);

/// `allowed` is the value of the Allow header.
void send_wrong_method(const Request& request, const BaseUrl& base_url, const std::string& allowed,
                       Response& response);

}  // namespace shorty
