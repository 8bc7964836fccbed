#include "shorty/transfer/workbooks/zip_archive.h"

#include <minizip/unzip.h>

#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxParts = 10'000;

ZipArchive::Cursor& cursor_in(void* stream) { return *static_cast<ZipArchive::Cursor*>(stream); }

zlib_filefunc64_def functions_for(ZipArchive::Cursor& cursor) {
  zlib_filefunc64_def functions{};
  functions.opaque = &cursor;
  functions.zopen64_file = [](void* opaque, const void* /*name*/, int /*mode*/) { return opaque; };
  functions.zread_file = [](void* /*opaque*/, void* stream, void* buffer, uLong size) -> uLong {
    ZipArchive::Cursor& at = cursor_in(stream);
    try {
      const std::size_t got =
          at.source.read(at.offset, size).copy(static_cast<char*>(buffer), size);
      at.offset += got;
      return got;
    } catch (const std::exception&) {
      return 0;  // It cannot pass through C, and minizip reports the short read.
    }
  };
  functions.ztell64_file = [](void* /*opaque*/, void* stream) -> ZPOS64_T {
    return cursor_in(stream).offset;
  };
  functions.zseek64_file = [](void* /*opaque*/, void* stream, ZPOS64_T offset, int origin) {
    ZipArchive::Cursor& at = cursor_in(stream);
    at.offset = offset + (origin == ZLIB_FILEFUNC_SEEK_CUR   ? at.offset
                          : origin == ZLIB_FILEFUNC_SEEK_END ? at.source.size()
                                                             : 0);
    return 0L;
  };
  functions.zclose_file = [](void* /*opaque*/, void* /*stream*/) { return 0; };
  functions.zerror_file = functions.zclose_file;
  return functions;
}

}  // namespace

void refuse_large_workbook() {
  fail(ErrorCode::invalid, "the workbook unpacks to over the limit of 256 MiB; save it as CSV");
}

void refuse_damaged_workbook(std::string_view cause) {
  fail(ErrorCode::invalid,
       "the workbook cannot be read, since {}; save it again, or save it as CSV", cause);
}

ZipArchive::ZipArchive(const ByteSource& source) : cursor_{source}, zip_(nullptr, unzClose) {
  zlib_filefunc64_def functions = functions_for(cursor_);
  zip_.reset(unzOpen2_64("", &functions));
  if (!zip_) refuse_damaged_workbook("it is cut short or damaged");
  std::uint64_t bytes = 0;
  std::size_t count = 0;
  for (int status = unzGoToFirstFile(zip_.get()); status == UNZ_OK;
       status = unzGoToNextFile(zip_.get())) {
    unz_file_info64 part{};
    std::array<char, 256> name{};
    unzGetCurrentFileInfo64(zip_.get(), &part, name.data(), name.size() - 1, nullptr, 0, nullptr,
                            0);
    // minizip unpacks no more than a part says that it has.
    if (part.uncompressed_size > kMaxUnpackedBytes - bytes) refuse_large_workbook();
    bytes += part.uncompressed_size;
    if (++count > kMaxParts) refuse_damaged_workbook("it has over 10,000 parts");
    parts_.emplace(to_lower(name.data()), unzGetOffset64(zip_.get()));
  }
}

bool ZipArchive::has(std::string_view name) const { return parts_.contains(to_lower(name)); }

void ZipArchive::read(std::string_view name, const std::function<void(std::string_view)>& take) {
  const auto part = parts_.find(to_lower(name));
  if (part == parts_.end()) return;
  if (unzSetOffset64(zip_.get(), part->second) != UNZ_OK ||
      unzOpenCurrentFile(zip_.get()) != UNZ_OK) {
    refuse_damaged_workbook("it is damaged");
  }
  std::string piece(262'144, '\0');
  while (const int size =
             unzReadCurrentFile(zip_.get(), piece.data(), static_cast<unsigned>(piece.size()))) {
    if (size < 0) refuse_damaged_workbook("it is damaged, or has a password");
    // A sheet is read twice, but many sheets may name the same part.
    unpacked_bytes_ += static_cast<std::uint64_t>(size);
    if (unpacked_bytes_ > 2 * kMaxUnpackedBytes) refuse_large_workbook();
    take({piece.data(), static_cast<std::size_t>(size)});
  }
  if (unzCloseCurrentFile(zip_.get()) != UNZ_OK) refuse_damaged_workbook("it is damaged");
}

}  // namespace shorty
