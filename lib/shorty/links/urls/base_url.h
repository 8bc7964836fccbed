#pragma once

#include <string>
#include <string_view>

namespace shorty {

/// What follows the host in a short URL.
struct ShortPath {
  /// The first segment, percent-decoded. A key with slashes goes on into `rest`.
  std::string key;
  /// The path after the key, from its slash on, as it was sent.
  std::string_view rest;
  /// Without the `?`.
  std::string_view query;
};

/// Cuts `/key/rest?query` or `/r/key/rest?query`.
ShortPath split_short_path(std::string_view path, std::string_view query);

/// The prefix of this shortener's URLs, such as `https://sho.example` or `https://example.com/s`.
class BaseUrl {
 public:
  /// Throws Error(invalid), naming `what`.
  explicit BaseUrl(std::string_view text, std::string_view what = "the base URL");

  /// Without a trailing slash, as is path().
  [[nodiscard]] const std::string& text() const { return text_; }
  /// As a browser's Origin header writes it.
  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// In lower-case ASCII, with its port unless that is the scheme's own.
  [[nodiscard]] std::string authority() const {
    return port_.empty() ? host_ : host_ + ':' + port_;
  }
  [[nodiscard]] bool is_https() const { return origin_.starts_with("https:"); }
  [[nodiscard]] bool is_loopback() const;

  [[nodiscard]] std::string short_url(std::string_view key) const;

  /// A request's path without this base's own, if it starts with that.
  [[nodiscard]] std::string_view strip_path(std::string_view path) const;

  /// The parts of a pasted short URL, whatever its host, or of a bare key. They view `text`.
  [[nodiscard]] ShortPath split_pasted(std::string_view text) const;

  /// Whether an accepted target leads to a key here, taken or not.
  [[nodiscard]] bool is_short_url(std::string_view target) const;

 private:
  [[nodiscard]] bool holds_path(std::string_view path) const;

  std::string text_;
  std::string origin_;
  std::string path_;
  std::string host_;
  std::string port_;
};

}  // namespace shorty
