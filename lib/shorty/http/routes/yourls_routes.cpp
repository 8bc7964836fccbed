#include "shorty/http/routes/routes.h"

namespace shorty {

Routes yourls_routes() { return {}; }

}  // namespace shorty
