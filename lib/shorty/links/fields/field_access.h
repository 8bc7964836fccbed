#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "shorty/links/fields/link_fields.h"

namespace shorty {

// Makes a LinkField's Access and check from a member of Link.

template <typename Value>
constexpr FieldType field_type_of() {
  if (std::is_same_v<Value, bool>) return FieldType::flag;
  if (std::is_same_v<Value, std::string>) return FieldType::text;
  return std::is_same_v<Value, std::vector<std::string>> ? FieldType::list : FieldType::number;
}

template <auto Member>
constexpr LinkField::Access member_of_link() {
  using Value = std::remove_cvref_t<decltype(std::declval<Link>().*Member)>;
  constexpr bool kMayBeEmpty = std::is_same_v<Value, std::optional<std::int64_t>>;
  return {field_type_of<Value>(),
          [](const Link& link) -> FieldValue {
            if constexpr (kMayBeEmpty) {
              return link.*Member ? FieldValue(*(link.*Member)) : FieldValue();
            } else {
              return link.*Member;
            }
          },
          [](Link& link, FieldValue&& value) {
            auto* given = std::get_if<std::conditional_t<kMayBeEmpty, std::int64_t, Value>>(&value);
            link.*Member = given != nullptr ? Value(std::move(*given)) : Value();
          }};
}

template <auto Member>
constexpr LinkField::Access time_of_link() {
  LinkField::Access access = member_of_link<Member>();
  access.type = FieldType::time;
  return access;
}

/// Passes a value of that type through `Accept`, and leaves the lack of one alone.
template <typename Value, auto Accept>
void checked_by(FieldValue& value) {
  if (auto* typed = std::get_if<Value>(&value)) *typed = Accept(*typed);
}

}  // namespace shorty
