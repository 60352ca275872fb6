#pragma once

#include <array>

#include "search/settings.h"
#include "search/table_limit.h"

namespace hybrid_mt {

struct Translation {
  std::string text;
  std::vector<float> values;  // In the order of the weights.
  double score = 0;
  // Per phrase: source begin and end, then target begin and end. Ends are exclusive.
  std::vector<std::array<uint32_t, 4>> segments;
};

// A phrase-based decoder with fixed weights. Many threads may call decode() at once.
class Decoder {
 public:
  static constexpr size_t kMaxSentenceLength = 1000;

  // The features must have been made for this table.
  Decoder(std::shared_ptr<PhraseTable> table, Features features, std::vector<float> weights,
          SearchSettings settings);

  // Up to `count` distinct translations of tokenised text, best first; always at least one.
  // The phrases of the matches are options too, for this sentence alone.
  std::vector<Translation> decode(std::string_view text, size_t count,
                                  const std::vector<MemoryMatch>& matches = {});

  // The text of the best one. Quicker, since it needs no exact feature values.
  std::string translate(std::string_view text, const std::vector<MemoryMatch>& matches = {});

 private:
  std::vector<Translation> best(std::string_view text, size_t count,
                                const std::vector<MemoryMatch>& matches, bool scored);

  const std::shared_ptr<PhraseTable> table_;
  const Features features_;
  const std::vector<float> weights_;
  const SearchSettings settings_;
  TableLimit table_limit_;
};

}  // namespace hybrid_mt
