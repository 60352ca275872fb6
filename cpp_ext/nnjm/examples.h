#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/corpus.h"
#include "nnjm/joint_vocabulary.h"

namespace hybrid_mt {

// An aligned corpus as n-grams: one for each target word and one for each </s>. They are kept as
// positions in the padded text, which takes a third of the memory of writing them out.
class Examples {
 public:
  Examples(const AlignedCorpus& corpus, const JointVocabulary& source,
           const JointVocabulary& target, size_t source_radius, size_t history_length);

  // Adds further pairs. The vocabularies must be the same.
  void append(const AlignedCorpus& corpus, const JointVocabulary& source,
              const JointVocabulary& target);

  size_t size() const { return places_.size(); }
  size_t ngram_size() const { return window_size_ + history_length_ + 1; }

  // Each pair's first example, and lastly size().
  const std::vector<size_t>& pair_starts() const { return pair_starts_; }

  // Writes ngram_size() ids: the source window, the history and the word.
  void ngram(size_t example, WordId* ids) const;

 private:
  struct Place {
    uint32_t window;
    uint32_t history;
  };

  size_t window_size_;
  size_t history_length_;
  std::vector<WordId> source_ids_;
  std::vector<WordId> target_ids_;
  std::vector<Place> places_;
  std::vector<size_t> pair_starts_{0};
};

// Writes every n-gram as a line of words, with no word replaced by the unknown class.
void write_examples(const AlignedCorpus& corpus, size_t source_radius, size_t history_length,
                    const TextSink& sink);

}  // namespace hybrid_mt
