#include "cli/settings/settings_file.h"

#include <toml++/toml.h>

#include <cerrno>
#include <fstream>
#include <sstream>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"

namespace shorty::cli {
namespace {

std::string read_file(const std::string& path) {
  constexpr std::size_t kMaxBytes = 65'536;
  std::string content(kMaxBytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(content.data(), static_cast<std::streamsize>(content.size()));
  if (!file.eof()) {
    const std::string cause = file ? "it is over the limit of 64 KiB" : system_message(errno);
    fail(ErrorCode::invalid, "cannot read the settings file {}: {}", quote_path(path), cause);
  }
  content.resize(static_cast<std::size_t>(file.gcount()));
  return content;
}

std::string text_of(const toml::node& node, std::string_view key, const std::string& path) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  std::ostringstream time;
  if (const auto* date = node.as_date()) time << date->get();
  if (const auto* date_time = node.as_date_time()) time << date_time->get();
  if (time.view().empty()) {
    fail(ErrorCode::invalid,
         "{} in {}, line {}, must be a string, a whole number or a boolean; the keys are flat",
         quote(key), quote_path(path), node.source().begin.line);
  }
  return time.str();
}

}  // namespace

std::vector<FileSetting> read_settings_file(const std::string& path) {
  toml::table table;
  try {
    table = toml::parse(read_file(path));
  } catch (const toml::parse_error& error) {
    fail(ErrorCode::invalid, "the settings file {} is not TOML at line {}: {}", quote_path(path),
         error.source().begin.line, error.description());
  }
  std::vector<FileSetting> settings;
  for (const auto& [key, node] : table) {
    FileSetting setting{std::string(key.str()), {}, node.is_array()};
    if (const auto* list = node.as_array()) {
      for (const toml::node& item : *list) setting.texts.push_back(text_of(item, key.str(), path));
    } else {
      setting.texts.push_back(text_of(node, key.str(), path));
    }
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace shorty::cli
