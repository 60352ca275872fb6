// A back-off model as an automaton: its states are contexts and its arcs are n-grams.
// These structures and hashes are the stored format.
#pragma once

#include <cstdint>
#include <span>

#include "common/binary_file.h"
#include "common/vocabulary.h"

namespace hybrid_mt::automaton {

inline constexpr FileFormat kFormat{"language model", 1};

// States are numbered by the length of their context, so backing off always lowers the number.
using State = uint32_t;
inline constexpr State kEmpty = 0;
inline constexpr State kDamaged = UINT32_MAX;

struct Settings {
  uint32_t order;
  State start;
  uint32_t home_slots;  // Arcs hash below this slot and spill upwards, never wrapping around.
};

struct Context {
  uint64_t followers;  // The follower_bit() of each arc, which saves most failing probes.
  float backoff;
  State suffix;
};

struct Step {
  float probability;
  State next;
};

struct Arc {
  State context;  // kEmpty marks a free slot, since unigrams have an array of their own.
  WordId word;
  Step step;
};

inline uint64_t follower_bit(WordId word) { return uint64_t{1} << (word * 0x9E3779B1U >> 26); }

inline size_t home_slot(State context, WordId word, uint32_t home_slots) {
  const uint64_t hash = context * 0x9E3779B97F4A7C15ULL + word * 0xC2B2AE3D27D4EB4FULL;
  return ((hash ^ hash >> 32) * 0xD6E8FEB86659FD93ULL >> 32) * home_slots >> 32;
}

// The last slot of `arcs` is free and lies at or past `home_slots`.
struct Tables {
  std::span<const Step> unigrams;
  std::span<const Context> contexts;
  std::span<const Arc> arcs;
  uint32_t home_slots = 0;

  // The state and the word must be in range. The next state may not be, if the tables are damaged.
  Step follow(State state, WordId word) const {
    const uint64_t bit = follower_bit(word);
    float backoff = 0;
    while (state != kEmpty) {
      const Context& context = contexts[state];
      const Arc* arc = &arcs[home_slot(state, word, home_slots)];
      if (context.followers & bit) {
        for (; arc->context != kEmpty; ++arc) {
          if (arc->context == state && arc->word == word) {
            return {backoff + arc->step.probability, arc->step.next};
          }
        }
      }
      if (context.suffix >= state) [[unlikely]]
        return {0, kDamaged};
      backoff += context.backoff;
      state = context.suffix;
    }
    return {backoff + unigrams[word].probability, unigrams[word].next};
  }
};

}  // namespace hybrid_mt::automaton
