#include "shorty/http/geo/country_database.h"

#include <netinet/in.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#ifdef SHORTY_GEOIP
#include <maxminddb.h>
#endif
#include <unordered_set>

#include "shorty/base/error.h"
#include "shorty/base/text/countries.h"
#include "shorty/base/text/escape.h"

namespace shorty {

#ifdef SHORTY_GEOIP

class CountryDatabase::Contents {
 public:
  explicit Contents(const std::string& path) : path_(path) {
    // The library maps its file, so an update in place would crash the server. It gets a copy.
    const File copy = private_copy();
    const int status = MMDB_open(fmt::format("/dev/fd/{}", fileno(copy.get())).c_str(),
                                 MMDB_MODE_MMAP, &database_);
    if (status != MMDB_SUCCESS) refuse_as_damaged(status);
    try {
      verify();
    } catch (const Error&) {
      MMDB_close(&database_);
      throw;
    }
  }
  Contents(const Contents&) = delete;
  Contents& operator=(const Contents&) = delete;
  ~Contents() { MMDB_close(&database_); }

  [[nodiscard]] std::string_view country_of(const IpAddress& address) const {
    sockaddr_in6 six{.sin6_family = AF_INET6};
    std::memcpy(&six.sin6_addr, address.bytes.data(), address.bytes.size());
    const std::optional<std::uint32_t> number = address.v4();
    const sockaddr_in four{.sin_family = AF_INET, .sin_addr = {htonl(number.value_or(0))}};
    int status = MMDB_SUCCESS;
    MMDB_lookup_result_s found = MMDB_lookup_sockaddr(
        &database_,
        number ? reinterpret_cast<const sockaddr*>(&four) : reinterpret_cast<const sockaddr*>(&six),
        &status);
    return status == MMDB_SUCCESS && found.found_entry ? country_in(found.entry, status) : "";
  }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  [[noreturn]] void refuse_as_damaged(int status) const {
    fail(ErrorCode::invalid, "the country database {} is damaged, or not an .mmdb file: {}",
         quote_path(path_), MMDB_strerror(status));
  }

  [[nodiscard]] File private_copy() const {
    const File original(std::fopen(path_.c_str(), "rb"), std::fclose);
    File copy(original ? std::tmpfile() : nullptr, std::fclose);
    std::array<char, 65'536> buffer{};
    for (std::size_t size = 1; copy && size > 0 && std::ferror(copy.get()) == 0;) {
      size = std::fread(buffer.data(), 1, buffer.size(), original.get());
      std::fwrite(buffer.data(), 1, size, copy.get());
    }
    if (copy && std::ferror(original.get()) == 0 && std::fflush(copy.get()) == 0 &&
        std::ferror(copy.get()) == 0) {
      return copy;
    }
    const std::string cause = system_message(errno);
    fail(ErrorCode::invalid, "cannot read the country database {}: {}", quote_path(path_), cause);
  }

  /// MaxMind and DB-IP have it in one place, and IPinfo in another.
  static std::string_view country_in(MMDB_entry_s entry, int& status) {
    constexpr std::array<std::array<const char*, 3>, 2> kPlaces{
        {{"country", "iso_code", nullptr}, {"country_code", nullptr, nullptr}}};
    for (const auto& place : kPlaces) {
      MMDB_entry_data_s value{};
      status = MMDB_aget_value(&entry, &value, place.data());
      if (status == MMDB_LOOKUP_PATH_DOES_NOT_MATCH_DATA_ERROR) status = MMDB_SUCCESS;
      if (status != MMDB_SUCCESS) return {};
      if (value.has_data && value.type == MMDB_DATA_TYPE_UTF8_STRING) {
        return country_code({value.utf8_string, value.data_size});
      }
    }
    return {};
  }

  /// Opening reads only the file's end, and would leave other damage to show as unknown countries.
  void verify() const {
    std::unordered_set<std::uint32_t> seen;
    bool has_country = false;
    const auto check = [&](std::uint8_t type, const MMDB_entry_s& entry) {
      int status = type == MMDB_RECORD_TYPE_INVALID ? MMDB_CORRUPT_SEARCH_TREE_ERROR : MMDB_SUCCESS;
      if (type == MMDB_RECORD_TYPE_DATA && seen.insert(entry.offset).second) {
        has_country |= !country_in(entry, status).empty();
      }
      if (status != MMDB_SUCCESS) refuse_as_damaged(status);
    };
    for (std::uint32_t number = 0; number < database_.metadata.node_count; ++number) {
      MMDB_search_node_s node{};
      const int status = MMDB_read_node(&database_, number, &node);
      if (status != MMDB_SUCCESS) refuse_as_damaged(status);
      check(node.left_record_type, node.left_record_entry);
      check(node.right_record_type, node.right_record_entry);
    }
    if (!has_country) {
      fail(ErrorCode::invalid, "the database {} has no countries; get a country or a city database",
           quote_path(path_));
    }
  }

  const std::string path_;
  MMDB_s database_{};
};

#else

class CountryDatabase::Contents {
 public:
  explicit Contents(const std::string& /*path*/) {
    fail(ErrorCode::invalid, "--geoip is set, but this shorty was built without libmaxminddb");
  }

  static std::string_view country_of(const IpAddress& /*address*/) { return {}; }
};

#endif

CountryDatabase::CountryDatabase(std::string path) : path_(std::move(path)) { reload(); }

void CountryDatabase::reload() {
  // Numbers are never used twice in a process, so no thread can take one database for another.
  static std::atomic<std::uint64_t> last_generation{0};
  auto contents = std::make_shared<const Contents>(path_);
  const std::scoped_lock lock(mutex_);
  contents_ = std::move(contents);
  generation_ = ++last_generation;
}

std::string_view CountryDatabase::country_of(const IpAddress& address) const {
  thread_local std::shared_ptr<const Contents> own;
  thread_local std::uint64_t own_generation = 0;
  if (own_generation != generation_) {
    const std::scoped_lock lock(mutex_);
    own = contents_;
    own_generation = generation_;
  }
  return own->country_of(address);
}

}  // namespace shorty
