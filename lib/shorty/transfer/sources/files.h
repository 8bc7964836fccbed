#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shorty {

/// Bytes that can be read more than once, from any offset. Thread-safe.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Shorter than `size` only at the end. Throws Error(unavailable).
  [[nodiscard]] virtual std::string read(std::uint64_t offset, std::size_t size) const = 0;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
};

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t size) const override {
    return offset < bytes_.size() ? std::string(bytes_.substr(offset, size)) : "";
  }
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }

 private:
  std::string_view bytes_;
};

class FileSource final : public ByteSource {
 public:
  /// An empty temporary file. It has no name, so nothing is left however the process ends.
  FileSource() = default;

  /// `-` is standard input. A pipe is first copied to a temporary file. Throws Error(invalid) if
  /// the file cannot be opened.
  explicit FileSource(const std::string& path);

  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override;

  /// For a temporary file only.
  void append(std::string_view bytes);

  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t size) const override;
  [[nodiscard]] std::uint64_t size() const override { return size_; }

 private:
  void copy_from(int descriptor);

  int descriptor_ = -1;
  std::uint64_t start_ = 0;
  std::uint64_t size_ = 0;
};

/// A queue of short texts without line ends, which moves to a temporary file as it grows.
class Spool {
 public:
  void push(std::string_view text);
  /// It must not be empty.
  std::string pop();
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::string oldest_;
  std::size_t oldest_used_ = 0;
  FileSource file_;
  std::uint64_t file_used_ = 0;
  std::string newest_;
  std::size_t size_ = 0;
};

}  // namespace shorty
