#pragma once

#include <string>
#include <string_view>

#include "shorty/base/json/json.h"
#include "shorty/links/fields/link_fields.h"

namespace shorty {

/// A value as JSON shows it.
Json field_json(const LinkField& field, const FieldValue& value);

/// Appends the same as text, without the tree.
void append_field_json(std::string& out, const LinkField& field, const FieldValue& value);

/// The old and new values of the tracked fields that differ, to be stored. Empty text if none does.
std::string encode_changes(const Link& before, const Link& after);

/// Gives the fields that changed their old values, or their new ones.
enum class ChangeSide { before, after };
void apply_changes(std::string_view changes, ChangeSide side, Link& link);

}  // namespace shorty
