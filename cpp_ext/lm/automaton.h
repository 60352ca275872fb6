// A back-off model as an automaton. One node is both an n-gram and, as a state, the context of
// longer ones, so the lookup that scores a word also fetches all that the next word needs.
// These structures and hashes are the stored format.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>

#include "common/binary_file.h"
#include "common/error.h"
#include "common/vocabulary.h"
#include "lm/ngram_list.h"

namespace hybrid_mt::automaton {

inline constexpr FileFormat kFormat{
    .kind = "language model", .version = 2, .checksum_since = 2, .in_huge_pages = true};

using State = uint32_t;  // The index of a node.
inline constexpr State kEmpty = 0;
inline constexpr State kDamaged = UINT32_MAX;

struct Settings {
  uint32_t order;
  State start;
  uint32_t home_slots;
};

struct Node {
  State context;  // Past the unigrams, kEmpty marks a free slot.
  WordId word;
  float probability;
  float backoff;
  State suffix;  // The longest proper suffix that is a state.
  uint32_t
      followers;  // The follower_bit() of each word that extends it: saves most failing probes.

  bool is_state() const { return followers != 0 || backoff != 0; }
};

struct Step {
  float probability;
  State next;
};

inline State unigram(WordId word) { return word + 1; }
inline uint32_t follower_bit(WordId word) { return uint32_t{1} << (word * 0x9E3779B1U >> 27); }

// From the number of n-grams of each length. Free slots shorten probes, so a small table has many.
// A large one can be fuller, as most queries end at short n-grams, placed while it is nearly empty.
inline uint32_t home_slots_for(std::span<const size_t> counts) {
  const size_t ngrams = std::reduce(counts.begin(), counts.end());
  if (ngrams > UINT32_MAX / 2) throw InputError("a language model holds at most 2^31 n-grams");
  const size_t used = ngrams - counts[0];
  return used + std::clamp<size_t>(1 << 21, used / 6, used / 2);
}

// The nodes are the empty context, the unigrams by word, and a linear-probing table of the rest.
// That spills past its home slots instead of wrapping around, and ends with a free slot.
// Shorter n-grams are placed first.
struct Table {
  std::span<const Node> nodes;
  size_t first_home_slot;
  size_t home_slots;

  size_t home_slot(State context, WordId word) const {
    const uint64_t hash = context * 0x9E3779B97F4A7C15ULL + word * 0xC2B2AE3D27D4EB4FULL;
    return first_home_slot +
           (((hash ^ hash >> 32) * 0xD6E8FEB86659FD93ULL >> 32) * home_slots >> 32);
  }

  // The n-gram's node, looking from its home slot on, or kEmpty.
  State probe(size_t slot, State context, WordId word) const {
    // A bigram's probe also ends at a longer n-gram, whose slot was free in the bigram's turn.
    const State last_context = context < first_home_slot ? first_home_slot - 1 : kDamaged;
    for (; nodes[slot].context != kEmpty && nodes[slot].context <= last_context; ++slot) {
      if (nodes[slot].context == context && nodes[slot].word == word) return slot;
    }
    return kEmpty;
  }

  Step arrive(size_t index, float backoff) const {
    const Node& node = nodes[index];
    return {backoff + node.probability, node.is_state() ? static_cast<State>(index) : node.suffix};
  }

  // Asks for the nodes that follow() may probe.
  void prefetch(State state, WordId word) const {
    const uint32_t bit = follower_bit(word);
    for (size_t hops = 0; state != kEmpty && state < nodes.size() && hops < kMaxOrder; ++hops) {
      const Node& context = nodes[state];
      if (context.followers & bit) {
        const Node* home = &nodes[home_slot(state, word)];
        __builtin_prefetch(home);
        __builtin_prefetch(reinterpret_cast<const char*>(home) + 64);
      }
      state = context.suffix;
    }
    __builtin_prefetch(&nodes[unigram(word)]);
    asm volatile("");  // Otherwise GCC drops the call, as one with no effect.
  }

  // The state and the word must be in range. The next state may not be, if the table is damaged.
  template <bool kPrefetched = false>
  Step follow(State state, WordId word) const {
    const uint32_t bit = follower_bit(word);
    float backoff = 0;
    __builtin_prefetch(&nodes[unigram(word)]);
    size_t slot = home_slot(state, word);
    for (size_t hops = 0; state != kEmpty; ++hops) {
      const Node& context = nodes[state];
      if (context.suffix >= nodes.size() || hops == kMaxOrder) [[unlikely]]
        return {0, kDamaged};
      // Waiting for memory is most of the cost, so the next hop's waits overlap with this one's.
      const size_t next_slot = home_slot(context.suffix, word);
      if constexpr (!kPrefetched) {
        __builtin_prefetch(&nodes[context.suffix]);
        __builtin_prefetch(&nodes[context.suffix == kEmpty ? kEmpty : next_slot]);
      }
      if (context.followers & bit) {
        if (const State found = probe(slot, state, word)) return arrive(found, backoff);
      }
      backoff += context.backoff;
      state = context.suffix;
      slot = next_slot;
    }
    return arrive(unigram(word), backoff);
  }
};

}  // namespace hybrid_mt::automaton
