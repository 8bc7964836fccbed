#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "shorty/http/api/yourls/yourls_reply.h"
#include "shorty/service/session.h"

namespace shorty {

/// A request's parameter, or empty text.
using YourlsParameter = std::function<std::string(std::string_view name)>;

/// Does what the parameter `action` names. Refusals are replies;
/// only Error(unavailable) is thrown.
YourlsReply run_yourls_action(Operations& operations, const BaseUrl& base_url,
                              const YourlsParameter& parameter);

/// In the form that YOURLS gives to errors outside any action.
YourlsReply yourls_error(int status, std::string_view message);

}  // namespace shorty
