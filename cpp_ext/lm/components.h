// Models that are about to be mixed, as distributions over one vocabulary.
#pragma once

#include <span>
#include <vector>

#include "common/corpus.h"
#include "lm/ngram_model.h"

namespace hybrid_mt {

// A model over the shared vocabulary. <unk> and the words that the model lacks divide its
// probability of <unk> equally, so it still sums to one.
struct Component {
  const NgramModel& model;
  std::vector<WordId> shared_ids;  // By the model's own id.
  std::vector<WordId> own_ids;     // By shared id.
  double log10_unknown_share;

  // The log10 probability of a shared word, from the model's score for its own id.
  double shared_score(WordId own_id, float score) const {
    return own_id == model.unknown() ? score + log10_unknown_share : score;
  }
};

// The models must outlive this.
struct Components {
  explicit Components(std::span<const NgramModel* const> models);

  Vocabulary vocabulary;  // The union of theirs.
  std::vector<Component> each;
};

// Natural log probabilities, a row per token and a column per component. </s> is a token. Words
// that no model knows have no row: their scores would only compare the vocabularies' sizes.
std::vector<double> score_known_tokens(const Components& components, const IndexedText& text);

}  // namespace hybrid_mt
