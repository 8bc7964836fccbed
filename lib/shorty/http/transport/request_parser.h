#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/http/transport/request.h"

namespace shorty {

inline constexpr std::size_t kMaxBodyBytes = 1'048'576;
inline constexpr Refusal kMalformedHeader{400, "a header is not like 'Name: value'"};

/// Beast's parser of heads and chunks, behind an interface that keeps Boost out of other files.
class RequestParser {
 public:
  /// What is read goes into these two.
  RequestParser(Request& request, std::string& body);
  ~RequestParser();

  /// Starts a request. `head` is whole, has no folded line, and must outlive the request's views.
  /// After a refusal, the request has what came before the fault.
  std::optional<Refusal> read_head(std::string_view head);

  /// Removes from `input` what it can use. That is nothing while a chunk's head is incomplete.
  std::optional<Refusal> read_body(std::string_view& input);

  /// How many bytes of content come next. If none, it is a chunk's head or the request's end.
  [[nodiscard]] std::uint64_t content_ahead() const;

  [[nodiscard]] bool is_done() const;

 private:
  class Beast;

  Request& request_;
  std::string& body_;
  /// A parser reads one request, so each is made anew in the same place.
  std::unique_ptr<std::optional<Beast>> beast_;
};

}  // namespace shorty
