// Scoring outside the decoder. Ids come from users here, so they are checked.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/parallel.h"
#include "nnjm/examples.h"
#include "nnjm/source_rows.h"

namespace hybrid_mt {

// An n-gram is the window's source ids, then the target ids of the history and the word. A
// history id may be -1, for "not known". With `normalise`, scores are log-probabilities.
void score_ngrams(const JointModel& model, std::span<const int64_t> ngrams, bool normalise,
                  std::span<float> scores);

// The same for lines of words. Errors name the line, counting on from `first_line`.
std::vector<float> score_ngram_lines(const JointModel& model, std::string_view lines,
                                     const std::string& name, size_t first_line, bool normalise);

// Raw scores in one source sentence, as the decoder asks for them. A lookup is a position in the
// sentence, then the target ids of the history and the word.
void score_lookups(const JointModel& model, std::span<const int64_t> sentence,
                   std::span<const int64_t> lookups, Precision precision, std::span<float> scores);

// Sums over each pair's n-grams.
struct PairScores {
  std::vector<double> raw;
  std::vector<double> normalised;
  size_t ngram_count = 0;
};

PairScores score_pairs(const JointModel& model, const AlignedCorpus& corpus, size_t threads,
                       const Progress& progress);

}  // namespace hybrid_mt
