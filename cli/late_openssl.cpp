// Debian 12's cpp-httplib sets OpenSSL up before main, which takes an eighth of a short command's
// time. This definition stands in for libssl's and passes that call over. OpenSSL sets itself up
// when it is first used.

#include <dlfcn.h>

#include <cstdint>

namespace {

bool libraries_are_loaded = false;

// A program's own constructors run after those of its shared libraries.
[[gnu::constructor]] void note_loaded_libraries() { libraries_are_loaded = true; }

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int OPENSSL_init_ssl(std::uint64_t options,
                                const struct ossl_init_settings_st* settings) {
  if (!libraries_are_loaded) return 1;
  static auto* const real =
      reinterpret_cast<decltype(&OPENSSL_init_ssl)>(dlsym(RTLD_NEXT, "OPENSSL_init_ssl"));
  return real(options, settings);
}
