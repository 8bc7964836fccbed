#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace shorty {

/// A hash table in one array, for the redirect path: a lookup touches one cache line, where
/// std::unordered_map follows three pointers. The caller gives each item's hash, and says which of
/// the items with that hash is the one. Any change invalidates pointers to items.
template <typename Item>
class FlatMap {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  template <typename Matches>
  Item* find(std::uint64_t hash, const Matches& matches) {
    const std::size_t index = locate(hash, matches);
    return slots_[index].tag == 0 ? nullptr : &slots_[index].item;
  }

  /// There must be no matching item yet.
  void insert(std::uint64_t hash, Item item) {
    if (++size_ > slots_.size() / 2) {
      for (Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
        if (slot.tag != 0) place(std::move(slot));
      }
    }
    place({tag_of(hash), std::move(item)});
  }

  template <typename Matches>
  void erase(std::uint64_t hash, const Matches& matches) {
    std::size_t hole = locate(hash, matches);
    if (slots_[hole].tag == 0) return;
    --size_;
    // Move back each later item that the hole would cut off from its home.
    for (std::size_t next = wrap(hole + 1); slots_[next].tag != 0; next = wrap(next + 1)) {
      if (wrap(next - home(slots_[next].tag)) < wrap(next - hole)) continue;
      slots_[std::exchange(hole, next)] = std::move(slots_[next]);
    }
    slots_[hole] = {};
  }

  /// The item in the slot that `number` picks, if there is one. Rising numbers visit every slot
  /// in a scattered order.
  Item* at(std::uint64_t number) {
    Slot& slot = slots_[wrap(number * kGoldenRatio)];
    return slot.tag == 0 ? nullptr : &slot.item;
  }

  /// Empties the table, and gives back its memory.
  std::vector<Item> take_all() {
    std::vector<Item> items;
    items.reserve(size_);
    for (Slot& slot : slots_) {
      if (slot.tag != 0) items.push_back(std::move(slot.item));
    }
    *this = {};
    return items;
  }

 private:
  static constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

  struct Slot {
    /// The mixed hash; 0 for an empty slot.
    std::uint64_t tag = 0;
    Item item{};
  };

  static std::uint64_t tag_of(std::uint64_t hash) {
    return (hash ^ hash >> 29U) * kGoldenRatio | 1U;
  }
  [[nodiscard]] std::size_t wrap(std::uint64_t index) const { return index & (slots_.size() - 1); }
  [[nodiscard]] std::size_t home(std::uint64_t tag) const {
    return tag >> (64 - std::countr_zero(slots_.size()));
  }

  /// The matching slot, or else an empty one.
  template <typename Matches>
  std::size_t locate(std::uint64_t hash, const Matches& matches) {
    const std::uint64_t tag = tag_of(hash);
    std::size_t index = home(tag);
    while (slots_[index].tag != 0 && (slots_[index].tag != tag || !matches(slots_[index].item))) {
      index = wrap(index + 1);
    }
    return index;
  }

  void place(Slot slot) {
    std::size_t index = home(slot.tag);
    while (slots_[index].tag != 0) index = wrap(index + 1);
    slots_[index] = std::move(slot);
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t size_ = 0;
};

}  // namespace shorty
