#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/fields/link_fields.h"
#include "shorty/transfer/formats/column_sample.h"

namespace shorty {

/// What a column, or a member of a JSON object, says about a link.
enum class Field {
  unknown,
  target,
  key,
  short_url,
  custom_key,
  domain,
  title,
  tags,
  owner,
  created,
  expires,
  expires_utc,
  starts,
  visits,
  bots,
  max_visits,
  redirect_status,
  forward_query,
  forward_path,
  status,
  redirect_rules,
  /// Whether the key is a regular expression.
  is_pattern,
  id,
  generated_key,
  other_keys,
  password_hash,
  /// It says nothing that another column does not say better.
  spare,
  // Any number of columns may be one of these, since each can make a link private.
  password,
  disabled,
  banned,
  enabled,
};

inline constexpr std::size_t kFieldCount = static_cast<std::size_t>(Field::enabled) + 1;

/// Some of the fields of a link.
class FieldSet {
 public:
  /// Their names have a space between them.
  void add(std::string_view names);
  [[nodiscard]] bool has(const LinkField& field) const { return bits_.test(place_of(field)); }

 private:
  static std::size_t place_of(const LinkField& field) {
    return static_cast<std::size_t>(&field - link_fields().data());
  }

  std::bitset<64> bits_;
};

/// What each of a file's columns means.
struct Columns {
  std::vector<std::string> names;
  std::vector<Field> fields;
  /// shorty wrote the file, so its text is taken exactly.
  bool from_shorty = false;
  bool from_golink = false;
  bool from_shlink = false;
  bool from_yourls_table = false;
  /// Those of a link's fields that the file has a say in.
  FieldSet given;
  /// For the user, where a column's values spoke against its name.
  std::vector<std::string> doubts;

  [[nodiscard]] bool has(Field field) const;
  /// The first column with that meaning, or empty text.
  [[nodiscard]] std::string_view name_of(Field field) const;
};

/// Matches names through the table of synonyms. Of two with one meaning, the plainer wins, unless
/// its values contradict it. `samples` is empty, or has one for each name.
Columns match_columns(std::vector<std::string> names,
                      const std::vector<ColumnSample>& samples = {});

/// Lower-case ASCII letters and digits, and any other script; nothing in brackets.
std::string plain_name(std::string_view name);

/// The place of `word` among `words`, which have a space between them, or npos.
std::size_t word_rank(std::string_view word, std::string_view words);

inline bool is_one_of(std::string_view word, std::string_view words) {
  return word_rank(word, words) != std::string_view::npos;
}

}  // namespace shorty
