#include "shorty/links/keys/spelling.h"

#include <random>

#include "shorty/links/fields/redirect_record.h"
#include "tests/unit/support/check.h"

namespace shorty::test {

TEST_CASE("the places of keys never change, since they are stored") {
  CHECK(place_of("Docs").stem == 137882978526717);
  CHECK(place_of("Docs").branch == 0);
  CHECK(place_of("straße/❤\ufe0f").stem == 44459966467167);
  CHECK(place_of("straße/❤\ufe0f").branch == 103472347550619);
}

TEST_CASE("every spelling that matches a key has that key's place") {
  const std::vector<std::string> pieces{
      "a", "A", "ß", "SS", "é", "e\u0301", "-", "_", ".", "。",     "❤",      "\ufe0f", "\u200b",
      " ", "*", "`", ">",  "&", "x=",      "İ", "ǅ", "=", "\u0338", "\u0345", "Σ",      "+"};
  std::mt19937 random(1);
  const auto text = [&] {
    std::string made;
    for (auto size = random() % 3; size < 3; ++size) made += pieces[random() % pieces.size()];
    return made;
  };
  int matches = 0;
  for (int round = 0; round < 30'000; ++round) {
    const std::string stored = text();
    const std::string typed = round % 2 == 0 ? text() : stored + text();
    if (closeness(stored, true, typed) == Closeness::none) continue;
    ++matches;
    REQUIRE_MESSAGE(place_of(stored).stem == place_of(typed).stem, stored, " as ", typed);
  }
  CHECK(matches > 1000);
}

TEST_CASE("a generated key keeps its letter case and its hyphens") {
  CHECK(closeness("aB3", false, "aB3。") == Closeness::loose);
  CHECK(closeness("aB3", false, "ab3") == Closeness::none);
  CHECK(closeness("aB3", false, "a-B3") == Closeness::none);
  CHECK(closeness("aB3", true, "a-b3") == Closeness::loose);
  CHECK(closeness("aB3", true, "aB34") == Closeness::none);
}

TEST_CASE("a redirect record keeps its stored form, and a later one is not misread") {
  const Destination all{"https://a.example/", -5, 7, 3, 308, true, true, true, true};
  const std::string stored = "1\nthttps://a.example/\ne7\ns-5\nm3\nr308\nq\np\nw\nd";
  CHECK(encode_record(all) == stored);
  CHECK(static_cast<Destination>(decode_record(9, stored).value()) == all);
  CHECK(encode_record(Destination{"https://a.example/"}) == "1\nthttps://a.example/");
  for (const char* text :
       {"", "1", "2\ntx:y", "1\ntx:y\nZ", "1\ntx:y\r", "1\ntx:y\nr200", "1\ntx:y\ne"}) {
    CHECK_MESSAGE(!decode_record(9, text), text);
  }
}

}  // namespace shorty::test
