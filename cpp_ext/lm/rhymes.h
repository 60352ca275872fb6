#pragma once

#include "lm/ngram_model.h"

namespace hybrid_mt {

// Finds the words of a model that end as a given one does. They tend to share its grammar.
class Rhymes {
 public:
  explicit Rhymes(const NgramModel& model);  // It outlives this.

  // Those that share the most bytes with the word's end come first.
  std::vector<std::string_view> of(std::string_view word, size_t count) const;

  // The likeliest words of all, best first.
  const std::vector<std::string_view>& commonest() const { return commonest_; }

 private:
  std::vector<std::string_view> commonest_;
  std::vector<std::string_view>
      words_;  // Sorted by their last byte, then the one before, and so on.
};

}  // namespace hybrid_mt
