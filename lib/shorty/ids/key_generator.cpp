#include "shorty/ids/key_generator.h"

namespace shorty {
namespace {

constexpr std::string_view kDigits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr unsigned kKeyLength = 8;

std::string to_base62(std::uint64_t number) {
  std::string key(kKeyLength, '0');
  for (auto digit = key.rbegin(); digit != key.rend(); ++digit, number /= kDigits.size()) {
    *digit = kDigits[number % kDigits.size()];
  }
  return key;
}

}  // namespace

KeyGenerator::KeyGenerator(IdStore& store, const Clock& clock, std::int64_t range_size,
                           RangeService* service)
    : counter_(store, clock, "keys", {kDigits.size(), kKeyLength}, range_size, service) {}

std::vector<std::string> KeyGenerator::take(std::size_t count) {
  std::vector<std::string> keys;
  if (count == 0) return keys;
  keys.reserve(count);
  counter_.take(static_cast<std::int64_t>(count),
                [&](std::uint64_t number) { keys.push_back(to_base62(number)); });
  return keys;
}

}  // namespace shorty
