#pragma once

#include <string>

#include "shorty/base/json/json_form.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/links/fields/link_input.h"

namespace shorty {

/// Writes the fields that have one of these traits, so that a caller can add members of its own.
JsonWriter& write_link(JsonWriter& json, const Link& link, unsigned traits = LinkField::in_json);

/// The same text as its members give, and quicker.
std::string to_json(const Link& link);

Members members_of(Link& link);
Members members_of(LinkInput& input);

}  // namespace shorty
