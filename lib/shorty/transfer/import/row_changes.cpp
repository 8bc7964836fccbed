#include "shorty/transfer/import/row_changes.h"

#include <algorithm>

#include "shorty/base/text/text.h"

namespace shorty {

Link link_matching(const ImportRow& row, Link link) {
  const Link before = link;
  for (const LinkField& field : link_fields()) {
    if (row.given.has(field)) field.access.set(link, field.access.get(row.link));
  }
  if (link.group != before.group) link.group_id = row.link.group_id;
  // Without a column of tags, the row has only those that the import adds to every link.
  for (const std::string& tag : row.link.tags) {
    if (std::count(link.tags.begin(), link.tags.end(), tag) == 0) link.tags.push_back(tag);
  }
  if (row.lacks_password) {
    // The link has a password of its own by now, or else must not be opened.
    link.password_hash = before.password_hash;
    link.has_password = before.has_password;
    link.disabled =
        !link.has_password || (before.disabled && !row.given.has(link_field("disabled")));
  }
  return link;
}

std::string differing_fields(const Link& link, const Link& other) {
  std::vector<std::string> names;
  for (const LinkField& field : link_fields()) {
    if (!field.is(LinkField::in_jsonl) || !field.is(LinkField::settable | LinkField::tracked))
      continue;
    if (field.access.get(link) != field.access.get(other)) names.emplace_back(field.name);
  }
  return join(names, ", ");
}

}  // namespace shorty
