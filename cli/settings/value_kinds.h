#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A kind of setting says what type its values have, how they are read from text, and how a default
// is shown in the help. Each `parse` throws Error(invalid), naming the value's origin.

namespace shorty::cli {

/// One value, as it was written.
struct GivenValue {
  std::string_view text;
  /// Such as `--db` or `SHORTY_DB`.
  std::string_view origin;
  /// Where a relative path starts: the folder of a settings file, or empty.
  std::string_view folder;

  /// An unset shell variable must not quietly select the default.
  void require_text() const;
};

struct ValueKind {
  /// What the value is called in the help, such as `FILE`.
  std::string placeholder;

  /// Cuts an environment variable into the values of a repeatable setting.
  static std::vector<std::string> split_list(std::string_view text);
};

struct Text : ValueKind {
  using Value = std::string;
  explicit Text(std::string called) : ValueKind{std::move(called)} {}
  static Value parse(const GivenValue& given) { return Value(given.text); }
  static std::string show(const Value& value) { return value; }
};

struct Url : Text {
  Url() : Text("URL") {}
  /// A comma also parts the hosts of one URL, so only a scheme starts another.
  static std::vector<std::string> split_list(std::string_view text);
};

/// `~/` is the home folder, and a relative path in a file starts from that file's folder.
struct Path : Text {
  Path() : Text("FILE") {}
  static Value parse(const GivenValue& given);
  /// Text that names a file as it stands is one path, whatever commas it has.
  static std::vector<std::string> split_list(std::string_view text);
};

/// A path, or one of the other things that a setting takes in place of a file.
struct PathOrOther : ValueKind {
  struct Value {
    std::string as_written;
    std::string as_path;
  };
  PathOrOther() : ValueKind{"FILE"} {}
  static Value parse(const GivenValue& given) {
    return {std::string(given.text), Path::parse(given)};
  }
};

struct Flag : ValueKind {
  using Value = bool;
  static Value parse(const GivenValue& given);
  static std::string show(Value value) { return value ? "true" : ""; }
};

struct Integer : ValueKind {
  using Value = std::int64_t;
  Integer(Value least, Value most) : ValueKind{"N"}, min(least), max(most) {}
  [[nodiscard]] Value parse(const GivenValue& given) const;
  static std::string show(Value value) { return std::to_string(value); }
  /// As in `0 to 31`.
  [[nodiscard]] std::string range() const { return show(min) + " to " + show(max); }

  Value min;
  Value max;
};

/// In milliseconds. A bare number is seconds.
struct Duration : ValueKind {
  using Value = std::int64_t;
  Duration() : ValueKind{"DURATION"} {}
  static Value parse(const GivenValue& given);
  static std::string show(Value milliseconds) { return std::to_string(milliseconds / 1000) + 's'; }
};

/// The value's place among `words`, in either case.
std::size_t parse_choice(const GivenValue& given, const std::vector<std::string>& words);

/// One of a few words, each of which stands for a value.
template <typename T>
class Choice : public ValueKind {
 public:
  using Value = T;

  Choice(std::initializer_list<std::pair<std::string_view, T>> choices) {
    for (const auto& [word, value] : choices) {
      placeholder.append(words_.empty() ? "" : "|").append(word);
      words_.emplace_back(word);
      values_.push_back(value);
    }
  }

  [[nodiscard]] Value parse(const GivenValue& given) const {
    return values_[parse_choice(given, words_)];
  }

  [[nodiscard]] std::string show(Value value) const {
    const auto place = std::find(values_.begin(), values_.end(), value) - values_.begin();
    return words_.at(static_cast<std::size_t>(place));
  }

 private:
  std::vector<std::string> words_;
  std::vector<T> values_;
};

}  // namespace shorty::cli
