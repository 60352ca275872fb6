#include "common/checksum.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "common/hash.h"

namespace hybrid_mt {

void Checksum::add(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    size_t taken;
    if (unfinished_size_ == 0 && bytes.size() >= kBlockBytes) {
      taken = bytes.size() / kBlockBytes * kBlockBytes;
      add_blocks(bytes.first(taken));
    } else {
      taken = std::min(bytes.size(), kBlockBytes - unfinished_size_);
      std::copy_n(bytes.begin(), taken, unfinished_block_.begin() + unfinished_size_);
      unfinished_size_ = (unfinished_size_ + taken) % kBlockBytes;
      if (unfinished_size_ == 0) add_blocks(unfinished_block_);
    }
    bytes = bytes.subspan(taken);
  }
}

const Checksum::Value& Checksum::value() const {
  if (unfinished_size_ != 0) throw std::logic_error("a checksum needs whole blocks");
  return lanes_;
}

void Checksum::add_blocks(std::span<const std::byte> blocks) {
  Value lanes = lanes_;  // A local copy can stay in registers.
  for (size_t start = 0; start < blocks.size(); start += kBlockBytes) {
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      uint64_t word;
      std::memcpy(&word, blocks.data() + start + lane * sizeof word, sizeof word);
      lanes[lane] = hash_combine(lanes[lane], word);
    }
  }
  lanes_ = lanes;
}

}  // namespace hybrid_mt
