#pragma once

#include <array>
#include <optional>

#include "search/settings.h"
#include "search/table_limit.h"

namespace hybrid_mt {

struct Translation {
  std::string text;
  std::vector<float> values;  // In the order of the weights.
  double score = 0;
  // Per phrase: source begin and end, then target begin and end. Ends are exclusive.
  std::vector<std::array<uint32_t, 4>> segments;
  // Per target word: the source position that it comes from, or -1. Empty with no Fidelity.
  std::vector<int> origins;
  std::vector<uint32_t> unknown;  // The source words that were copied for want of a translation.
};

// A phrase-based decoder with fixed weights. Many threads may call decode() at once.
class Decoder {
 public:
  static constexpr size_t kMaxSentenceLength = 1000;

  // The features and the fidelity must have been made for this table. With no fidelity, any of the
  // table's phrase pairs may be used, as in Moses.
  Decoder(std::shared_ptr<PhraseTable> table, Features features, std::vector<float> weights,
          SearchSettings settings, std::shared_ptr<Fidelity> fidelity);

  // Up to `count` distinct translations of tokenised text, best first; always at least one.
  // The phrases of the matches and drafts are options too, for this sentence alone. Constraints
  // need a fidelity. Unless `scored` there are no feature values, which is quicker.
  std::vector<Translation> decode(std::string_view text, size_t count,
                                  const std::vector<MemoryMatch>& matches = {},
                                  std::optional<Constraints> constraints = {}, bool scored = true,
                                  const Drafts* drafts = nullptr);

 private:
  const std::shared_ptr<PhraseTable> table_;
  const Features features_;
  const std::vector<float> weights_;
  const SearchSettings settings_;
  const std::shared_ptr<Fidelity> fidelity_;
  TableLimit table_limit_;
};

}  // namespace hybrid_mt
