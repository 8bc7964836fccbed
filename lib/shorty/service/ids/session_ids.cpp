#include "shorty/service/service.h"
#include "shorty/service/session.h"

namespace shorty {

void Session::issue_ids(const IdRequest& request, const IdSink& sink) {
  // One request could otherwise exhaust a counter that others depend on.
  if (request.skip_to && caller_.role == Role::member) caller_.require_admin("skip a counter");
  service_.ids().issue(request, sink);
  service_.counts().ids_issued += request.count;
}

}  // namespace shorty
