#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/domains.h"
#include "shorty/service/store.h"

namespace shorty {

struct Suggestion {
  std::string key;
  std::string title;
};

/// The few live, shared links of a domain whose aliases are nearest to a path that reached nothing.
/// Any user may know of them, but no stranger.
std::vector<Suggestion> suggest_links(Tables& tables, const Domain& domain, std::string_view typed,
                                      UnixMs now);

}  // namespace shorty
