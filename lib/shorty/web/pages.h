#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

// `prefix` is the base URL's path, which reaches this server whether or not a proxy strips it.
// Every other argument is plain text.

namespace shorty {

/// The shell that the scripts fill. All the other pages work without JavaScript.
std::string home_page(std::string_view prefix);

std::string not_found_page(std::string_view prefix);

struct NearLink {
  std::string key;
  std::string short_url;
  std::string title;
};

/// The same for someone who is signed in. Without a `form_url` it does not offer to create the
/// link.
std::string near_links_page(std::string_view prefix, const std::vector<NearLink>& links,
                            std::string_view form_url);

/// `cause` is an Error's message.
std::string gone_page(std::string_view prefix, std::string_view cause);

std::string expired_page(std::string_view prefix, UnixMs expired_at);

/// For any other refusal. `cause` is an Error's message.
std::string failure_page(std::string_view prefix, std::string_view cause);

/// For a failure that passes.
std::string try_again_page(std::string_view prefix);

/// `problem` is empty at first. The form has a new random `nonce` each time.
std::string password_page(std::string_view prefix, std::string_view problem);

/// A button, whose form has a new random `nonce` each time.
std::string confirmation_page(std::string_view prefix);

/// For a bot at a link with a visit limit.
std::string withheld_page(std::string_view prefix);

struct Preview {
  std::string_view short_url;
  /// Empty if the link is protected.
  std::string_view target;
  /// The target's host, if it has one, since a long URL can bury it.
  std::string_view host;

  struct Other {
    std::string when;
    std::string_view target;
  };
  /// Where else it leads.
  std::vector<Other> others;
  bool has_hidden_targets = false;
};

std::string preview_page(std::string_view prefix, const Preview& preview);

}  // namespace shorty
