#pragma once

#include <span>
#include <string_view>

// How a User-Agent gives a bot away. All text here is in lower case, and a word is a run of
// letters.

namespace shorty {

/// Words that name a bot which none of the rules would know.
std::span<const std::string_view> bot_names();

/// As `googlebot` has.
bool has_bot_ending(std::string_view word);

/// What an agent says that it runs on.
enum class Platform { none, desktop, handheld };

/// Whether the agent as a whole has a bot's habits: it says where to reach its owner, claims only
/// to be "compatible", or names a job that nobody does by hand.
bool has_bot_habits(std::string_view agent, Platform platform);

}  // namespace shorty
