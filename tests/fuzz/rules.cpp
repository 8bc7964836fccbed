#include "shorty/links/fields/link_input.h"
#include "shorty/links/fields/redirect_record.h"
#include "shorty/links/rules/rule_choice.h"
#include "shorty/links/rules/rule_json.h"
#include "tests/fuzz/property.h"

namespace shorty::fuzz {

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const LinkRules checks(TargetRules(), Domains(BaseUrl("https://s.test"), {}));
  const std::string typed(as_text(data, size));
  accepted([&] { return ImaginedVisitor(typed, Zone::utc).text(); });
  const auto link = accepted([&] {
    Link made{{"https://a.example/"}};
    checks.apply(LinkInput().set("rules", std::vector{typed}), made, 0);
    return made;
  });
  if (!link) return 0;
  const std::vector<std::string> lines = link->rules.lines();
  require(read_rules_json(rules_json(lines)) == lines, "a rule comes back from its JSON");
  const auto record = decode_record(1, encode_record(*link));
  require(record && record->rules == link->rules, "a rule comes back from a redirect record");
  require(choose_rule(link->rules, {.languages = typed, .query = typed}) <= 1,
          "it is the only one");
  return 0;
}

}  // namespace shorty::fuzz
