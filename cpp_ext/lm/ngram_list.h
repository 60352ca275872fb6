// A back-off model as an ARPA file lists it: the form that is estimated, read and written.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "common/vocabulary.h"

namespace hybrid_mt {

inline constexpr size_t kMaxOrder = 32;

// The probability of an n-gram that is there only because a longer one starts with it.
inline constexpr float kUnlisted = std::numeric_limits<float>::infinity();

struct Ngram {
  uint32_t context;  // Index of the n-gram without its last word, one level down.
  WordId word;
  float probability;  // Both are log10.
  float backoff;
};

// levels[0] holds every word, by id, and the words include <s>, </s> and <unk>.
struct NgramList {
  std::vector<size_t> counts() const {
    std::vector<size_t> sizes;
    for (const auto& level : levels) sizes.push_back(level.size());
    return sizes;
  }

  Vocabulary vocabulary;
  std::vector<std::vector<Ngram>> levels;
};

}  // namespace hybrid_mt
