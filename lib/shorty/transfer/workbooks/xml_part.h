#pragma once

#include <functional>
#include <string_view>

#include "shorty/transfer/workbooks/zip_archive.h"

namespace shorty {

/// The start of an element.
struct XmlElement {
  /// Without its prefix.
  std::string_view name;
  /// Names and values in turn, up to a null.
  const char** attributes = nullptr;

  /// The attribute of that name, under any prefix unless one is given. Empty if there is none.
  std::string_view operator[](std::string_view attribute) const;
};

/// Any of these may be null, and may throw.
struct XmlHandlers {
  std::function<void(const XmlElement&)> start;
  std::function<void(std::string_view name)> end;
  std::function<void(std::string_view)> text;
};

/// Reads a part through expat, in bounded memory. A missing one is empty. Throws Error(invalid).
void read_xml_part(ZipArchive& zip, std::string_view name, const XmlHandlers& handlers);

}  // namespace shorty
