#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/fields/link_fields.h"
#include "shorty/transfer/formats/json_extent.h"
#include "shorty/transfer/formats/records.h"

namespace shorty {
namespace {

using State = JsonExtent::State;

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// Whether a member holds links, or more wrapping around them.
bool holds_links(std::string_view name, std::string_view value) {
  return (value.starts_with('[') || value.starts_with('{')) &&
         is_one_of(plain_name(name),
                   "data links shorturls shortlinks urls items results rows records redirects");
}

/// Whether an object, of which `text` may be only the start, is an API's wrapping around links.
bool is_wrapper(std::string_view text) {
  for (text.remove_prefix(1);;) {
    text = without_leading(text, " \t\r\n,");
    if (!text.starts_with('"')) return false;
    const std::string_view name = text.substr(0, JsonExtent().scan(text));
    text = without_leading(text.substr(name.size()), " \t\r\n:");
    if (holds_links(name, text)) return true;
    text.remove_prefix(JsonExtent().scan(text));
  }
}

bool holds_visit_counts(const Json& member) {
  return member.name == "visitCounts" || member.name == "moreVisitCounts";
}

/// An array's items, each with a line end. `field` is null unless it is one of shorty's own.
std::string lines_in(const Json& array, const LinkField* field) {
  if (field != nullptr && field->shape != nullptr)
    return join(field->shape->read(array), "\n") + '\n';
  std::string list;
  for (const Json& element : array.children) {
    const Json* name = element.find("name");
    list += (name != nullptr ? name->text : element.text) + '\n';
  }
  return list;
}

/// JSON Lines, lists, and lists inside an API's replies, also one after another.
class JsonReader final : public RecordReader {
 public:
  JsonReader(TextWindow text, Notes& notes) : RecordReader(std::move(text), notes) {}

 private:
  enum class Level { list, wrapper };

  bool read() override {
    while (true) {
      const std::string_view text = skip_separators();
      record_.line = text_.line();
      if (text.empty()) {
        if (levels_.empty()) return false;
        levels_.clear();
        record_.problem = "the file ends before its JSON does, so links may be missing";
        return true;
      }
      if ((text.front() == ']' || text.front() == '}') && !levels_.empty()) {
        levels_.pop_back();
        text_.advance(1);
      } else if (text.front() == '[' && levels_.size() < kMaxJsonDepth) {
        enter(Level::list);
      } else if (!levels_.empty() && levels_.back() == Level::wrapper && text.front() != '{') {
        if (!pass_member(text)) return true;
      } else if (read_value(text.substr(0, kMaxRecordBytes))) {
        ++count_;
        const bool shares_line = std::exchange(last_line_, record_.line) == record_.line;
        record_.item = shares_line ? count_ : 0;
        return true;
      }
    }
  }

  std::string_view skip_separators() {
    while (true) {
      const std::string_view text = text_.ahead();
      const std::string_view rest = without_leading(text, " \t\r\n,:");
      if (rest.size() < text.size()) {
        text_.advance(text.size() - rest.size());
      } else if (text.starts_with("//") || text.starts_with("```")) {
        text_.skip_line();
      } else if (text.starts_with("\xEF\xBB\xBF")) {
        text_.advance(3);
      } else {
        return text;
      }
    }
  }

  void enter(Level level) {
    levels_.push_back(level);
    text_.advance(1);
  }

  State skip_value() {
    JsonExtent extent;
    while (extent.state() == State::open && !text_.ahead().empty()) {
      text_.advance(extent.scan(text_.ahead()));
    }
    return extent.state();
  }

  /// Skips a wrapper's member, or stops at its value if that may hold links. False if malformed.
  bool pass_member(std::string_view text) {
    const std::string name(text.substr(0, std::min<std::size_t>(JsonExtent().scan(text), 100)));
    if (skip_value() == State::closed && name.starts_with('"')) {
      const std::string_view value = skip_separators();
      // YOURLS lists its links as the members link_1, link_2 and so on.
      if (name.starts_with("\"link_") && value.starts_with('{')) return true;
      if (holds_links(name, value) && levels_.size() < kMaxJsonDepth) {
        enter(value.front() == '[' ? Level::list : Level::wrapper);
        return true;
      }
      if (skip_value() != State::broken) return true;
    }
    record_.problem = "invalid JSON around the links";
    return false;
  }

  /// False if it was no record, but wrapping.
  bool read_value(std::string_view text) {
    JsonExtent extent;
    const std::size_t size = extent.scan(text);
    std::string problem;
    if (extent.state() == State::closed) {
      try {
        std::string value(text.substr(0, size));
        repair_encoding(value);
        json_ = parse_json(value);
        list_members();
      } catch (const Error& error) {
        problem = error.what();
      }
    } else {
      problem = size == kMaxRecordBytes ? kRecordTooLong : "invalid JSON: the record is not closed";
    }
    const bool is_link = problem.empty() && has_own_target();
    if (!is_link && text.starts_with('{') && levels_.size() < kMaxJsonDepth && is_wrapper(text)) {
      enter(Level::wrapper);
      return false;
    }
    if (extent.state() == State::closed) {
      text_.advance(size);
    } else if (levels_.empty()) {
      // Whatever this one left open, the next line that is not indented starts another.
      do {
        text_.skip_line();
      } while (!text_.ahead().empty() && contains(" \t]}", text_.ahead().front()));
    } else if (skip_value() == State::broken && !text_.ahead().starts_with('{')) {
      skip_to_next_object();
    }
    if (problem.empty() && !is_link && is_phpmyadmin_heading()) return false;
    record_.problem = std::move(problem);
    if (record_.problem.empty()) fill_record();
    return true;
  }

  void skip_to_next_object() {
    do {
      text_.skip_line();
    } while (!text_.ahead().empty() && !without_leading(text_.ahead(), " \t").starts_with('{'));
  }

  /// A reply around links may have a URL too, such as that of its next page, but has no key.
  [[nodiscard]] bool has_own_target() const {
    const auto is_list_of_links = [](const Json& member) {
      return member.kind == Json::Kind::array && holds_links(member.name, "[");
    };
    return columns_.has(Field::target) &&
           (columns_.has(Field::key) || columns_.has(Field::short_url) ||
            std::none_of(json_.children.begin(), json_.children.end(), is_list_of_links));
  }

  [[nodiscard]] bool is_phpmyadmin_heading() const {
    const Json* type = json_.find("type");
    return type != nullptr && is_one_of(type->text, "header database");
  }

  /// Flattens the record by one level, and matches the names unless they are the last record's.
  void list_members() {
    names_.clear();
    values_.clear();
    const auto add = [&](std::string name, Json& value) {
      names_.push_back(std::move(name));
      values_.push_back(&value);
    };
    if (json_.kind == Json::Kind::string) {
      add("url", json_);
    } else if (json_.kind != Json::Kind::object) {
      fail(ErrorCode::invalid, "expected a JSON object with a link's fields");
    }
    for (Json& member : json_.children) {
      if (holds_visit_counts(member) || member.name == "redirectRules") continue;
      if (member.kind != Json::Kind::object) {
        add(member.name, member);
        continue;
      }
      for (Json& inner : member.children) {
        add(member.name == "meta" ? inner.name : member.name + '.' + inner.name, inner);
      }
    }
    if (names_ == columns_.names) return;
    std::vector<ColumnSample> samples(values_.size());
    for (std::size_t i = 0; i < values_.size(); ++i) samples[i].add(values_[i]->text);
    use_columns(match_columns(names_, samples));
  }

  void fill_record() {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const Json& value = *values_[i];
      std::string list;
      try {
        list = lines_in(value, columns_.from_shorty && !value.children.empty()
                                   ? find_link_field(names_[i])
                                   : nullptr);
      } catch (const Error& error) {
        record_.problem = error.what();
      }
      const std::string_view text = columns_.from_shorty ? value.text : trim_unicode(value.text);
      set_cell(i, list.empty() ? text : list);
    }
    if (const Json* rules = json_.find("redirectRules")) {
      // Shlink's reply for one link has the list under the same name.
      const Json* inner = rules->find("redirectRules");
      record_.redirect_rules = (inner != nullptr ? inner : rules)->children;
    }
    for (Json& member : json_.children) {
      if (!holds_visit_counts(member)) continue;
      record_.continues = member.name == "moreVisitCounts";
      record_.visit_counts = std::move(member.children);
    }
  }

  std::vector<Level> levels_;
  std::int64_t count_ = 0;
  std::int64_t last_line_ = 0;
  Json json_;
  std::vector<std::string> names_;
  std::vector<const Json*> values_;
};

}  // namespace

std::unique_ptr<RecordReader> open_json(TextWindow text, Notes& notes) {
  return std::make_unique<JsonReader>(std::move(text), notes);
}

}  // namespace shorty
