#include "alignment/diagonal_prior.h"

#include <cmath>

namespace hybrid_mt {
namespace {

size_t first_split(size_t length) { return length * (length + 1) / 2; }

}  // namespace

DiagonalPrior::DiagonalPrior(double tension, size_t longest_sentence)
    : before_(first_split(longest_sentence + 1)), after_(before_.size()) {
  for (size_t length = 1; length <= longest_sentence; ++length) {
    for (size_t position = 0; position < length; ++position) {
      const double place = (position + 1.0) / length;
      const double rising = std::exp(tension * place);
      factors_.push_back({place, rising, 1 / rising});
    }
    const Factors* words = factors(length);
    Sums* before = &before_[first_split(length)];
    Sums* after = &after_[first_split(length)];
    for (size_t i = 0; i < length; ++i) {
      before[i + 1] = {before[i].weight + words[i].rising,
                       before[i].weighted_distance + words[i].rising * words[i].place};
    }
    for (size_t i = length; i-- > 0;) {
      after[i] = {after[i + 1].weight + words[i].falling,
                  after[i + 1].weighted_distance + words[i].falling * words[i].place};
    }
  }
}

DiagonalPrior::Sums DiagonalPrior::sums(size_t position, size_t length, size_t other_length) const {
  const Factors& word = factors(length)[position];
  const size_t split = first_split(other_length) + (position + 1) * other_length / length;
  const Sums& before = before_[split];
  const Sums& after = after_[split];
  return {word.falling * before.weight + word.rising * after.weight,
          word.falling * (word.place * before.weight - before.weighted_distance) +
              word.rising * (after.weighted_distance - word.place * after.weight)};
}

}  // namespace hybrid_mt
