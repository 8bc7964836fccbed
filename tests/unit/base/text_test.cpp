#include "shorty/base/concurrency/backoff.h"
#include "shorty/base/crypto.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/net/ip_address.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/unicode.h"
#include "tests/unit/support/check.h"

namespace shorty::test {

TEST_CASE("escape_controls leaves nothing that a terminal acts on") {
  CHECK(escape_controls("a\tb\r\n\x1b[2J\x7f") == R"(a\tb\r\n\x1b[2J\x7f)");
  CHECK(escape_controls("\xc2\x9b \xe2\x80\xa8 \xff é") == R"(\u009b \u2028 \xff é)");
  CHECK(quote(std::string(500, 'a')) == "'" + std::string(110, 'a') + "...'");
  CHECK(quote_path(std::string(500, 'a') + "/b.db").ends_with("/b.db'"));
}

TEST_CASE("percent_decode keeps what is not an escape") {
  CHECK(percent_decode("%41%2f%zz%4%") == "A/%zz%4%");
  CHECK(percent_decode(encode_component("é /%+")) == "é /%+");
}

TEST_CASE("parse_integer reads only plain decimals") {
  CHECK(parse_integer("n", "010", 0, 99) == 10);
  for (const char* text : {"", "-1", "+1", "0x1", "1 ", "1.0", "100", "99999999999999999999"}) {
    check_fails(ErrorCode::invalid, "from 0 to 99", [&] { parse_integer("n", text, 0, 99); });
  }
}

TEST_CASE("text is folded and measured by Unicode's rules") {
  CHECK(fold_case("STRASSE") == fold_case("Straße"));
  CHECK(fold_case("É") == fold_case("e\u0301"));
  CHECK(display_width("日本e\u0301") == 5);
  CHECK(trim_unicode("\u00a0 a b\u3000") == "a b");
}

TEST_CASE("JSON keeps large numbers and any text") {
  const std::string text = "\"\\\n\x7f\xc2\x9b é";
  const Json json = parse_json(JsonWriter().string("a", text).integer("n", INT64_MAX).finish());
  JsonFields fields(json);
  CHECK(fields.string("a") == text);
  check_fails(ErrorCode::invalid, "unknown field 'n'", [&] { fields.refuse_others(); });
  CHECK(fields.integer("n") == INT64_MAX);
  CHECK(parse_json("123456789012345678901234567890").text == "123456789012345678901234567890");
  CHECK(parse_json(JsonWriter().string("a", "\xff").finish()).find("a")->text == "\ufffd");
}

TEST_CASE("JSON may nest 32 levels and no more") {
  CHECK(parse_json(std::string(32, '[') + std::string(32, ']')).kind == Json::Kind::array);
  check_fails(ErrorCode::invalid, "32 levels",
              [] { parse_json(std::string(33, '[') + std::string(33, ']')); });
}

TEST_CASE("a password hash is salted, and one that would cost too much is no hash") {
  const std::string hash = hash_password("sesame");
  CHECK(password_matches("sesame", hash));
  CHECK(!password_matches("Sesame", hash));
  CHECK(hash_password("sesame") != hash);
  CHECK(!is_password_hash("scrypt$1073741824" + hash.substr(hash.find("$8$"))));
}

TEST_CASE("networks hold the addresses under their prefix") {
  const auto holds = [](const char* cidr, const char* address) {
    return IpNetwork(cidr).holds(IpAddress::parse(address).value());
  };
  CHECK(holds("10.0.0.0/9", "10.127.255.255"));
  CHECK(holds("10.0.0.0/9", "::ffff:10.0.0.1"));
  CHECK(holds("2001:db8::/33", "2001:db8:7fff::1"));
  CHECK(!holds("10.0.0.0/9", "10.128.0.0"));
  CHECK(!holds("0.0.0.0/0", "2001:db8::1"));
  CHECK(!holds("192.0.2.1", "192.0.2.2"));
}

TEST_CASE("backoff doubles within its jitter, and gives up") {
  Backoff backoff({.retries = 3, .first_pause_ms = 100, .total_pause_ms = 10'000});
  for (const std::int64_t longest : {100, 200, 400}) {
    const std::int64_t pause = backoff.next_pause_ms().value();
    CHECK((pause >= longest / 2 && pause <= longest));
  }
  CHECK(!backoff.next_pause_ms());
  CHECK(Backoff({}).next_pause_ms(5000) >= 5000);
  CHECK(!Backoff({}).next_pause_ms(60'000));
}

}  // namespace shorty::test
