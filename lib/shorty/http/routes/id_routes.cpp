#include "shorty/base/json_writer.h"
#include "shorty/http/routes/routes.h"
#include "shorty/service/id_json.h"

namespace shorty {
namespace {

void issue_ids(const Call& call, Response& response) {
  std::vector<std::string> ids;
  call.session().issue_ids(read_id_request(call.json()),
                           [&](std::string_view id) { ids.emplace_back(id); });
  send_json(response, 200, JsonWriter().strings("ids", ids).finish());
}

}  // namespace

Routes id_routes() { return {{"POST", "/api/v1/ids", Access::caller, Lane::write, issue_ids}}; }

}  // namespace shorty
