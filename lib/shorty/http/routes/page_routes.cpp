#include "shorty/http/routes/routes.h"

namespace shorty {

Routes page_routes() { return {}; }

}  // namespace shorty
