#pragma once

#include <string>

#include "shorty/transfer/import/row_reader.h"

namespace shorty {

/// What an existing link would be if it matched a row, in all that the row has a say in. Its keys,
/// creation time and visits stay, and so does the ID of its owner.
Link link_matching(const ImportRow& row, Link link);

/// The fields in which the two differ, as `title, tags`; empty text for none.
std::string differing_fields(const Link& link, const Link& other);

}  // namespace shorty
