// The checksum of stored models. It notices accidents, not forgery. Changing it changes the
// formats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace hybrid_mt {

// Eight running hashes take the 64-bit words in turn, so the processor works on all at once. Every
// step can be undone, so a change within one word always changes the result.
class Checksum {
 public:
  using Value = std::array<uint64_t, 8>;

  // The result does not depend on how the bytes are cut into calls.
  void add(std::span<const std::byte> bytes);
  // The bytes so far must be a multiple of 64, as stored files are.
  const Value& value() const;

 private:
  static constexpr size_t kBlockBytes = sizeof(Value);

  void add_blocks(std::span<const std::byte> blocks);

  Value lanes_ = {1, 2, 3, 4, 5, 6, 7, 8};
  std::array<std::byte, kBlockBytes> unfinished_block_;
  size_t unfinished_size_ = 0;
};

}  // namespace hybrid_mt
