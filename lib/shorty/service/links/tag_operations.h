#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shorty/service/links/link_operations.h"
#include "shorty/stats/report_table.h"

namespace shorty {

// For a member, these cover only their own links. Deleted links are left out.

Members members_of(TagSummary& tag);

struct TagPage {
  /// By name.
  std::vector<TagSummary> tags;
  /// Empty on the last page.
  std::string next_cursor;
};
Members members_of(TagPage& page);

struct ListTags {
  using Reply = TagPage;
  std::string cursor;
};
Members members_of(ListTags& request);
TagPage perform(Session& session, const ListTags& request);

struct Retagged {
  std::int64_t links = 0;
  /// It stopped after a while, and should be run again.
  bool has_more = false;
};
Members members_of(Retagged& retagged);

/// These two edit each link that has the tag, in short transactions. They throw Error(not_found) if
/// none has. Renaming to a tag that is in use merges the two.
struct RenameTag {
  using Reply = Retagged;
  std::string name;
  std::string new_name;
};
Members members_of(RenameTag& request);
Retagged perform(Session& session, const RenameTag& request);

struct RemoveTag {
  using Reply = Retagged;
  std::string name;
};
Members members_of(RemoveTag& request);
Retagged perform(Session& session, const RemoveTag& request);

}  // namespace shorty
