#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shorty/links/domains.h"
#include "shorty/links/fields/link_fields.h"
#include "shorty/links/urls/target.h"

namespace shorty {

/// What a user asks a new or an edited link to be, unchecked. Fields that it does not give stay as
/// they are.
class LinkInput {
 public:
  using Given = std::pair<const LinkField*, FieldValue>;

  /// By the field's name. No value, or empty text, clears an optional field.
  LinkInput& set(std::string_view name, FieldValue value);

  /// These two are empty if the field is not given.
  [[nodiscard]] const FieldValue* find(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;

  [[nodiscard]] const std::vector<Given>& given() const { return given_; }

 private:
  std::vector<Given> given_;
};

/// The rules for what a link may hold, with the domains of one moment. Thread-safe.
class LinkRules {
 public:
  LinkRules(TargetRules targets, Domains domains)
      : targets_(std::move(targets)), domains_(std::move(domains)) {}

  [[nodiscard]] const Domains& domains() const { return domains_; }

  /// As TargetRules::accept.
  [[nodiscard]] std::string accept_url(std::string_view typed) const {
    return targets_.accept(typed);
  }

  /// As accept_url, and refuses this shortener's own URLs.
  [[nodiscard]] std::string accept_target(std::string_view typed) const;
  void refuse_short_url(const std::string& target) const;

  /// The value to store for one that was typed. Throws Error(invalid).
  [[nodiscard]] FieldValue accept(const LinkField& field, FieldValue typed, UnixMs now) const;

  /// Checks `input` and writes it into `link`, all but the fields that the service sets. A new
  /// alias moves the old key to the other keys. Throws Error(invalid).
  void apply(const LinkInput& input, Link& link, UnixMs now) const;

 private:
  [[nodiscard]] std::vector<std::string> accept_rules(const std::vector<std::string>& typed,
                                                      UnixMs now) const;

  TargetRules targets_;
  Domains domains_;
};

/// Whether `existing` will do for a request to reuse, which would otherwise create `wanted`.
/// Passwords are left to the caller, as comparing them is slow.
bool can_reuse(const Link& existing, const Link& wanted, const LinkInput& input, UnixMs now);

}  // namespace shorty
