// fast_align's preference for links near the diagonal (Dyer, Chahuneau and Smith 2013).
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace hybrid_mt {

// A link weighs exp(-tension * distance between the two words' places). That factors into
// one term per word, so nothing here takes an exponential per link.
class DiagonalPrior {
 public:
  struct Factors {
    double place;    // As a share of the sentence's length: the last word is at 1.
    double rising;   // exp(tension * place)
    double falling;  // Its inverse.
  };

  // Over the links from one word to every word of the other sentence.
  struct Sums {
    double weight;
    double weighted_distance;
  };

  DiagonalPrior(double tension, size_t longest_sentence);

  // One for each position of a sentence.
  const Factors* factors(size_t length) const { return &factors_[length * (length - 1) / 2]; }

  static double weight(const Factors& one, const Factors& other) {
    return std::min(one.rising * other.falling, one.falling * other.rising);
  }

  Sums sums(size_t position, size_t length, size_t other_length) const;

 private:
  std::vector<Factors> factors_;
  // Per length and split point: the sums to place 0 of the words before it, with rising factors,
  // and of the words from it on, with falling ones.
  std::vector<Sums> before_;
  std::vector<Sums> after_;
};

}  // namespace hybrid_mt
