#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_text.h"
#include "shorty/base/time/times.h"

namespace shorty {

// A struct lists its members once, in a function `Members members_of(Struct&)`. Its JSON, the
// reading of that JSON, and its JSON Schema all follow from the list.

struct Member {
  /// These add up.
  enum Trait : unsigned {
    /// Reading fails without it.
    required = 1U << 0U,
    /// Empty text is written as null.
    nullable = 1U << 1U,
    /// It is not written while it is null, empty, false or zero.
    omitted = 1U << 2U,
    /// A number is read as its digits.
    or_number = 1U << 3U,
    /// Null is read as empty text, and not as a member that is missing.
    null_clears = 1U << 4U,
  };

  std::string_view name;
  Json::Kind kind = Json::Kind::null;
  unsigned traits = 0;
  std::string_view about;
  /// Empty if the member is to be left out.
  std::function<std::optional<Json>()> get;
  std::function<void(JsonFields& fields)> read;
  std::function<std::string()> schema;

  [[nodiscard]] Member with(unsigned more_traits) && {
    traits |= more_traits;
    return std::move(*this);
  }
  [[nodiscard]] bool is(unsigned any_of) const { return (traits & any_of) != 0; }

  /// As get, with the traits applied.
  [[nodiscard]] std::optional<Json> value() const;
};

using Members = std::vector<Member>;

/// Each of these refers to `value`, which keeps what it has if the JSON lacks the member.
Member member(std::string_view name, std::string& value, std::string_view about = {});
Member member(std::string_view name, std::int64_t& value, std::string_view about = {});
Member member(std::string_view name, bool& value, std::string_view about = {});
Member member(std::string_view name, std::vector<std::string>& value, std::string_view about = {});
Member member(std::string_view name, std::optional<std::string>& value,
              std::string_view about = {});
Member member(std::string_view name, std::optional<std::int64_t>& value,
              std::string_view about = {});
Member member(std::string_view name, std::optional<bool>& value, std::string_view about = {});
Member member(std::string_view name, std::optional<TimeInput>& value, std::string_view about = {});
/// Any JSON, which `schema` describes.
Member member(std::string_view name, Json& value, std::string_view schema, std::string_view about);

Member time_member(std::string_view name, UnixMs& value, std::string_view about = {});
Member time_member(std::string_view name, std::optional<UnixMs>& value,
                   std::string_view about = {});
Member date_member(std::string_view name, UnixMs& value, std::string_view about = {});

/// An enumeration, whose values have these names in order. They must outlive the member.
Member choice_member(std::string_view name, std::span<const std::string_view> names,
                     std::function<std::size_t()> get, std::function<void(std::size_t)> set);

template <typename Enum>
Member member(std::string_view name, Enum& value, std::span<const std::string_view> names) {
  return choice_member(
      name, names, [&value] { return static_cast<std::size_t>(value); },
      [&value](std::size_t index) { value = static_cast<Enum>(index); });
}

inline constexpr std::string_view kTimeInputSchema = R"({"$ref":"#/components/schemas/TimeInput"})";

std::string write_members(const Members& members);

/// Requests refuse unknown members. Replies skip them, so that a client works with a newer server.
enum class Reading { request, reply };

/// Throws Error(invalid), naming the member.
void read_members(const Members& members, const Json& object, Reading reading);

std::string schema_of(const Members& members, Reading reading);

template <typename Struct>
concept Described = requires(Struct& value) {
  members_of(value);
};

template <Described Struct>
std::string to_json(const Struct& value) {
  // Members serve for reading too, so they cannot refer to constants.
  return write_members(members_of(const_cast<Struct&>(value)));
}

/// An array of structs, in a reply.
template <Described Struct>
Member member(std::string_view name, std::vector<Struct>& items, std::string_view about = {}) {
  return {name,
          Json::Kind::array,
          0,
          about,
          [&items] {
            Json array{.kind = Json::Kind::array};
            for (const Struct& item : items) array.children.push_back(verbatim_json(to_json(item)));
            return array;
          },
          [&items, name](JsonFields& fields) {
            for (const Json& item : fields.array(name)) {
              read_members(members_of(items.emplace_back()), item, Reading::reply);
            }
          },
          [] {
            Struct item;
            return R"({"type":"array","items":)" + schema_of(members_of(item), Reading::reply) +
                   '}';
          }};
}

inline Members operator+(Members first, Members second) {
  for (Member& more : second) first.push_back(std::move(more));
  return first;
}

}  // namespace shorty
