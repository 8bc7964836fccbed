#include "shorty/service/service.h"
#include "shorty/service/session.h"

namespace shorty {

void Session::issue_ids(const IdRequest& request, const IdSink& sink) {
  // One request could otherwise exhaust a counter that others depend on. A step is for good, and
  // this one leaves 140 trillion values.
  constexpr std::int64_t kLargestMemberStep = 65'536;
  if (caller_.role == Role::member) {
    if (request.skip_to) caller_.require_admin("skip a counter");
    check_id_request(request);
    if (request.step > kLargestMemberStep && !service_.ids().has_counter(request)) {
      caller_.require_admin(
          fmt::format("start a counter with a step above {}", kLargestMemberStep));
    }
  }
  service_.ids().issue(request, sink);
  service_.counts().ids_issued += request.count;
}

}  // namespace shorty
