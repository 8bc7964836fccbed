#pragma once

#include <string_view>

namespace shorty {

/// Finds where a JSON value ends without parsing it, so that a list of any size can be cut into
/// records. The value may arrive in pieces.
class JsonExtent {
 public:
  enum class State {
    open,
    closed,
    /// A line ended inside a string, or another record starts before this one is closed.
    broken,
  };

  /// Returns how much of `text` belongs to the value.
  std::size_t scan(std::string_view text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char c = text[i];
      if (in_string_) {
        if (c == '\n') return end(State::broken, i);
        in_string_ = escaped_ || c != '"';
        escaped_ = !escaped_ && c == '\\';
        if (!in_string_ && depth_ == 0) return end(State::closed, i + 1);
        continue;
      }
      const bool is_space = c == ' ' || c == '\n' || c == '\r' || c == '\t';
      const bool closes = c == '}' || c == ']';
      if (depth_ == 0 && last_ != 0 && (is_space || closes || c == ','))
        return end(State::closed, i);
      if (is_space) continue;
      if (c == '{' && last_ != 0 && last_ != '[' && last_ != ',' && last_ != ':') {
        return end(State::broken, i);
      }
      if (c == '{' || c == '[') ++depth_;
      if (closes && --depth_ <= 0) return end(State::closed, i + 1);
      in_string_ = c == '"';
      last_ = c == 0 ? '?' : c;
    }
    return text.size();
  }

  [[nodiscard]] State state() const { return state_; }

 private:
  std::size_t end(State state, std::size_t size) {
    state_ = state;
    return size;
  }

  State state_ = State::open;
  long depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  char last_ = 0;
};

}  // namespace shorty
