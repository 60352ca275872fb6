#pragma once

#include <cstdint>

namespace hybrid_mt {

struct SearchSettings {
  uint32_t pop_limit;          // Candidates scored per stack.
  uint32_t distortion_limit;   // At most Coverage::kReach.
  uint32_t table_limit;        // Translations per source phrase; 0 for all.
  uint32_t max_phrase_length;  // In source words; at most Coverage::kReach.
  bool keep_markup_order;
};

}  // namespace hybrid_mt
