// What a build says in place of the stores that it has no library for.

#include "shorty/base/error.h"
#include "shorty/store/postgres/postgres.h"
#include "shorty/store/redis/redis.h"

namespace shorty {

#ifndef SHORTY_POSTGRESQL
std::unique_ptr<PostgresDatabase> open_postgres(const PostgresSettings& settings,
                                                Clock& /*clock*/) {
  fail(ErrorCode::invalid, "{} names PostgreSQL, but this shorty was built without libpq",
       settings.origin);
}
#endif

#ifndef SHORTY_REDIS
std::unique_ptr<Redis> open_redis(const RedisSettings& settings, Clock& /*clock*/) {
  fail(ErrorCode::invalid, "{} is set, but this shorty was built without hiredis", settings.origin);
}
#endif

}  // namespace shorty
