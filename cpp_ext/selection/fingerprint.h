#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace hybrid_mt::selection {

// Tells lines apart by 64 bits alone, and orders them at random, so it mixes more thoroughly than
// the hash of the stored tables. Pass one side's fingerprint as the next side's seed.
inline uint64_t fingerprint(std::string_view line, uint64_t seed) {
  const auto mix = [](uint64_t state, uint64_t value) {
    const auto product = static_cast<unsigned __int128>(state ^ value ^ 0x243F6A8885A308D3ULL) *
                         0x9E3779B97F4A7C15ULL;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  };
  uint64_t state = mix(mix(seed, 0), line.size());
  for (; line.size() >= 8; line.remove_prefix(8)) {
    uint64_t chunk;
    std::memcpy(&chunk, line.data(), 8);
    state = mix(state, chunk);
  }
  uint64_t tail = 0;
  for (const unsigned char byte : line) tail = tail << 8 | byte;
  return mix(mix(state, tail), 0);
}

}  // namespace hybrid_mt::selection
