#include "shorty/store/postgres/libpq.h"

#include <dlfcn.h>

#include "shorty/base/error.h"

namespace shorty {
namespace {

#ifdef __APPLE__
#define SHORTY_LIBPQ_FILE "libpq.5.dylib"
#else
#define SHORTY_LIBPQ_FILE "libpq.so.5"
#endif

void* load_libpq() {
  void* library = dlopen(SHORTY_LIBPQ_FILE, RTLD_LAZY);
  if (library == nullptr) library = dlopen(SHORTY_LIBPQ_FOLDER "/" SHORTY_LIBPQ_FILE, RTLD_LAZY);
  // Pipeline mode is the newest thing that shorty needs.
  if (library == nullptr || dlsym(library, "PQenterPipelineMode") == nullptr) {
    fail(ErrorCode::unavailable, "PostgreSQL needs libpq 14 or later, so install it: {}",
         dlerror());
  }
  return library;
}

}  // namespace

void* libpq_function(const char* name) {
  static void* const library = load_libpq();
  return dlsym(library, name);
}

}  // namespace shorty
