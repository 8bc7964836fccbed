#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/base/time/times.h"
#include "shorty/links/link.h"

namespace shorty {

// One description of each field of a link. JSON, CSV, SQL, the redirect record, history, the
// command line's options and the OpenAPI file are all made from it.

enum class FieldType { text, list, flag, number, time };

/// No value, or one of its field's type. A time is a number in a link, and a TimeInput in a
/// request.
using FieldValue = std::variant<std::monostate, bool, std::int64_t, std::string,
                                std::vector<std::string>, TimeInput>;

struct LinkField {
  /// Where a field appears, and how it behaves. These add up.
  enum Trait : unsigned {
    in_json = 1U << 0U,
    in_csv = 1U << 1U,
    in_jsonl = 1U << 2U,
    /// A request may give it.
    settable = 1U << 3U,
    /// It may have no value, which JSON writes as null and a request can ask for.
    optional = 1U << 4U,
    /// The service sets it from a request, since that takes more than a check.
    by_service = 1U << 5U,
    /// A change of it is kept in the history, and undone.
    tracked = 1U << 6U,
    /// `create` has no option for it.
    edit_only = 1U << 7U,
    /// JSON leaves it out while it has no value.
    rare = 1U << 8U,
  };

  struct Access {
    FieldType type;
    FieldValue (*get)(const Link& link);
    void (*set)(Link& link, FieldValue&& value);
  };

  /// For a list whose JSON is more than an array of strings.
  struct JsonShape {
    Json (*write)(const std::vector<std::string>& items);
    std::vector<std::string> (*read)(const Json& json);
    std::string (*schema)();
  };

  struct Option {
    /// Without its dashes; empty for none.
    std::string_view name;
    /// What its value is called in the help; empty for a flag.
    std::string_view value;
    std::string_view help;
    /// The flag with which `edit` clears the field, if it has one.
    std::string_view off;
    std::string_view off_help;
  };

  /// Its name in JSON, CSV and the history.
  std::string_view name;
  Access access;
  unsigned traits = 0;
  /// Its column in the table `links`, if it has one.
  std::string_view column;
  /// Its letter in the redirect record, if a visit needs it. Letters are stored, so never reuse
  /// one.
  char letter = 0;
  /// Turns a value that was typed into the one to store, or throws Error(invalid). May be null.
  void (*accept)(FieldValue& value) = nullptr;
  Option option;
  /// For the OpenAPI file, where the option's help does not fit.
  std::string_view about;
  const JsonShape* shape = nullptr;

  [[nodiscard]] bool is(unsigned any_of) const { return (traits & any_of) != 0; }
};

/// In the order of JSON members and CSV columns.
std::span<const LinkField> link_fields();

/// Null if there is none of that name.
const LinkField* find_link_field(std::string_view name);

/// For a name in the source code. Throws std::logic_error if it is mistyped.
const LinkField& link_field(std::string_view name);

/// A value as SQL, the redirect record and CSV hold it, with a list's items one a line.
std::string field_text(const FieldValue& value);
std::vector<std::string> lines_of(std::string_view text);

}  // namespace shorty
