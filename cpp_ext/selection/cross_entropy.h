// Kneser-Ney models over a domain's vocabulary.
#pragma once

#include <vector>

#include "lm/ngram_list.h"
#include "lm/ngram_model.h"
#include "selection/domain_vocabulary.h"

namespace hybrid_mt::selection {

// Every word of the vocabulary is in the model, spelled as its number, whether the lines have it
// or not. The models below must come from here, with the vocabulary that indexed the sentences.
NgramList estimate_over(const DomainVocabulary& vocabulary, const Lines& lines, size_t order,
                        size_t threads);

// Each sentence's log10 probability, with its end.
std::vector<double> log_probabilities(const NgramModel& model, const Sentences& sentences);

// Over the sentences' ends and their words other than kOther. For a few sentences this is much
// quicker than storing the model first.
double known_word_perplexity(const NgramList& model, const Sentences& sentences);

}  // namespace hybrid_mt::selection
