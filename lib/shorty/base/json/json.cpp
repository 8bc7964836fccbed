#include "shorty/base/json/json.h"

#include <nlohmann/json.hpp>

#include "shorty/base/error.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxValues = 200'000;
constexpr std::size_t kUsualMembers = 10;

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Json take_root() { return std::move(root_); }

  bool null() override { return add(Json::Kind::null, {}); }
  bool boolean(bool value) override { return add(Json::Kind::boolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(Json::Kind::number, std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(Json::Kind::number, std::to_string(value));
  }
  bool number_float(number_float_t /*rounded*/, const string_t& digits) override {
    return add(Json::Kind::number, digits);
  }
  bool string(string_t& value) override { return add(Json::Kind::string, value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Json::Kind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    name_ = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The library's message ends with the text that it last read, which may be a password.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause = dash == std::string_view::npos ? "number out of range" : cause.substr(dash + 3);
    fail(ErrorCode::invalid, "invalid JSON at byte {}: {}", position,
         cause.substr(0, cause.find("; last read")));
  }

 private:
  Json& newest() { return open_.empty() ? root_ : open_.back()->children.back(); }

  bool add(Json::Kind kind, std::string text) {
    // A value costs a hundred bytes here, and may be two in the text.
    if (++values_ > kMaxValues) {
      fail(ErrorCode::invalid, "the JSON is over the limit of {} values", kMaxValues);
    }
    if (!open_.empty()) open_.back()->children.emplace_back();
    newest() = {kind, std::move(text), std::exchange(name_, {}), {}};
    return true;
  }

  bool open(Json::Kind kind) {
    if (open_.size() == kMaxJsonDepth) {
      fail(ErrorCode::invalid, "the JSON is nested deeper than the limit of {} levels",
           kMaxJsonDepth);
    }
    add(kind, {});
    // Only at the top, or a list of empty objects would cost many times its size.
    if (open_.empty()) root_.children.reserve(kUsualMembers);
    open_.push_back(&newest());
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json root_;
  std::vector<Json*> open_;
  std::string name_;
  std::size_t values_ = 0;
};

}  // namespace

const Json* Json::find(std::string_view member) const {
  if (kind != Kind::object) return nullptr;
  for (const Json& child : children) {
    if (child.name == member) return &child;
  }
  return nullptr;
}

Json parse_json(std::string_view text) {
  // The library would take a NUL byte for the end of the text.
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    fail(ErrorCode::invalid, "invalid JSON at byte {}: a NUL byte", nul + 1);
  }
  TreeBuilder builder;
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
  return builder.take_root();
}

}  // namespace shorty
