// BLEU on tokens, for the inner loop of tuning. Reported scores come from sacrebleu.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace hybrid_mt {

struct BleuCounts {
  static constexpr size_t kOrder = 4;
  std::array<double, kOrder> matches{};
  std::array<double, kOrder> totals{};
  double reference_length = 0;

  BleuCounts& operator+=(const BleuCounts& other) {
    for (size_t n = 0; n < kOrder; ++n) {
      matches[n] += other.matches[n];
      totals[n] += other.totals[n];
    }
    reference_length += other.reference_length;
    return *this;
  }

  void scale(double factor);

  // From 0 to 1. An order with no match counts a tenth of one, so that a very small dev set still
  // tells better from worse.
  double bleu() const;
};

class BleuReference {
 public:
  explicit BleuReference(std::string_view text);
  BleuCounts counts(std::string_view hypothesis) const;

 private:
  using Ngrams = std::array<std::vector<uint64_t>, BleuCounts::kOrder>;  // Sorted hashes.
  static Ngrams ngrams_of(std::string_view text);

  Ngrams ngrams_;
};

}  // namespace hybrid_mt
