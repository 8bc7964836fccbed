#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "shorty/base/error.h"
#include "shorty/http/transport/request.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {

/// Keeps an upload in a temporary file. Anyone may send as much as any request can hold. Beyond
/// that the sender is checked meanwhile, so that a stranger cannot fill the disk.
class SpooledUpload final : public Upload {
 public:
  /// Runs a task on another thread. False if there is no room for it.
  using Submit = std::function<bool(std::function<void()>)>;
  /// Whether a request with this head would be admitted.
  using Admits = std::function<bool(const Request&)>;

  /// `head` must last for as long as append is called.
  SpooledUpload(const Request& head, Submit submit, Admits admits)
      : head_(head), submit_(std::move(submit)), admits_(std::move(admits)) {}
  ~SpooledUpload() override;

  bool append(std::string_view bytes) override;

  /// Throws Error(unavailable) unless all of it was kept.
  [[nodiscard]] const ByteSource& whole() const;

 private:
  enum class Sender { unasked, unknown, admitted, refused };

  void check_sender();
  void drop_file();

  const Request& head_;
  const Submit submit_;
  const Admits admits_;
  const std::shared_ptr<std::atomic<Sender>> sender_ = std::make_shared<std::atomic<Sender>>();
  /// Empty after a failure.
  std::optional<FileSource> file_{std::in_place};
  std::uint64_t counted_bytes_ = 0;
  std::string failure_;
};

}  // namespace shorty
