#pragma once

#include "shorty/http/routing/route.h"

namespace shorty {

// Their handlers throw ShlinkProblem, or an Error that becomes one.

Routes shlink_link_routes();
Routes shlink_visit_routes();
Routes shlink_tag_routes();
Routes shlink_domain_routes();

}  // namespace shorty
