// The decoder's features. Their values are Moses's, so weights carry over in both directions.
#pragma once

#include "lm/ngram_model.h"
#include "nnjm/joint_model.h"
#include "search/feature.h"

namespace hybrid_mt {

std::shared_ptr<Feature> word_penalty();
std::shared_ptr<Feature> phrase_penalty();
std::shared_ptr<Feature> unknown_word_penalty();
std::shared_ptr<Feature> table_scores(const PhraseTable& table);
std::shared_ptr<Feature> distortion();
std::shared_ptr<Feature> lexicalised_reordering();
std::shared_ptr<Feature> memory_rewards();  // Ours alone, as is the next.
std::shared_ptr<Feature> draft_rewards();
std::shared_ptr<Feature> language_model(const PhraseTable& table,
                                        std::shared_ptr<NgramModel> model);

// Moses's BilingualNPLM leaves out the final </s>.
std::shared_ptr<Feature> joint_model(const PhraseTable& table, std::shared_ptr<JointModel> model,
                                     bool score_sentence_end);

}  // namespace hybrid_mt
