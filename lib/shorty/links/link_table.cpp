#include "shorty/links/link_table.h"

#include <algorithm>

namespace shorty {

bool LinkFilter::admits(const Link& link) const {
  return (tag.empty() || std::find(link.tags.begin(), link.tags.end(), tag) != link.tags.end()) &&
         user_id.value_or(link.user_id) == link.user_id &&
         domain_id.value_or(link.domain_id) == link.domain_id &&
         (!open_to_others || link.shared || link.group_id != 0) &&
         (deleted_before ? link.deleted_at && *link.deleted_at < *deleted_before
                         : !link.deleted_at) &&
         (!after_id || precedes(*after_id, link.id));
}

}  // namespace shorty
