#pragma once

#include <string>

namespace shorty {

/// What is at a database's path. It is found without opening the file, because closing any
/// descriptor of it would drop the locks that SQLite holds in this process.
struct DatabaseFile {
  /// It exists, and is not empty.
  bool has_content = false;
  /// It, and the folder that its log goes in, can be written.
  bool writable = true;
  bool has_log = false;
  /// It has a log, and an index of it that was begun but has no content.
  bool has_empty_index = false;
};

std::string folder_of(const std::string& path);

/// Throws Error(unavailable) if what is there cannot be read, or cannot be a database.
DatabaseFile inspect_database_file(const std::string& path);

/// Whether the disk has no room even for the index that readers of `path` share.
bool is_disk_full(const std::string& path);

/// Makes an empty file, and its folders, for their owner alone. If root makes them, that is the
/// owner of the folder around them. False if the file exists already.
bool create_database_file(const std::string& path);

}  // namespace shorty
