#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

/// Whether a cell for a number, a time or a flag says that there is none: `n/a`, `NULL`, `never`.
bool means_nothing(std::string_view cell);

/// A whole number as people write it: `1204`, `1,204`, `1.204`, `1 204`, `1204.0`, `1.204E+03`.
std::optional<std::int64_t> read_count(std::string_view cell);

/// Empty for a word that is neither yes nor no.
std::optional<bool> read_flag(std::string_view cell);

/// Cuts at line ends if there are any, else at the first of `separators` that occurs.
std::vector<std::string> read_list(std::string_view cell, std::string_view separators);

/// A cell that read_list reads back exactly, given the separator `|`.
std::string write_list(const std::vector<std::string>& values);

}  // namespace shorty
