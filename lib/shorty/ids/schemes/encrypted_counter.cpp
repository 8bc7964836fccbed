#include "shorty/ids/schemes/encrypted_counter.h"

namespace shorty {
namespace {

std::int64_t largest_number(EncryptedCounter::Shape shape) {
  std::uint64_t count = 1;
  for (unsigned i = 0; i < shape.length; ++i) count *= shape.radix;
  return static_cast<std::int64_t>(count - 1);
}

}  // namespace

EncryptedCounter::EncryptedCounter(IdStore& store, const Clock& clock, const std::string& name,
                                   Shape shape, std::int64_t range_size, RangeService* service)
    : store_(store),
      name_(name),
      shape_(shape),
      counter_(store, clock,
               {.name = name, .last_value = largest_number(shape), .follows_clock = true},
               range_size, service) {}

void EncryptedCounter::take(std::int64_t count, const std::function<void(std::uint64_t)>& sink) {
  turnstile_.pass([&] {
    if (!cipher_) {
      std::string secret;
      store_.update_ids([&](IdTable& table) { secret = table.state().secret; });
      cipher_.emplace(secret, shape_.radix, shape_.length, name_);
    }
    while (count > 0) {
      counter_.take(count, [&](std::int64_t value) {
        const auto number =
            static_cast<std::uint64_t>(cipher_->encrypt(static_cast<Uint128>(value)));
        if (number == 0) return;
        --count;
        sink(number);
      });
    }
  });
}

}  // namespace shorty
