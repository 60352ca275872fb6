#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace hybrid_mt {

// Stored files hold tables laid out by these hashes: changing one changes the file formats.
inline uint64_t hash_combine(uint64_t seed, uint64_t value) {
  const uint64_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15ULL;
  return mixed ^ (mixed >> 29);
}

inline uint64_t hash_bytes(std::string_view bytes) {
  uint64_t hash = hash_combine(0x243F6A8885A308D3ULL, bytes.size());
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    uint64_t chunk;
    std::memcpy(&chunk, bytes.data(), 8);
    hash = hash_combine(hash, chunk);
  }
  uint64_t tail = 0;
  for (const unsigned char byte : bytes) tail = tail << 8 | byte;
  return hash_combine(hash_combine(hash, tail), 0);
}

}  // namespace hybrid_mt
