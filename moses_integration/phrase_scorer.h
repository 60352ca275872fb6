// The scoring and the state of the Moses feature, free of Moses. This header is C++11, as Moses is,
// and passes no std::string, whose layout depends on how a program was compiled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace hybrid_mt {
namespace moses {

struct Text {
  const char* data;
  size_t size;
};

struct PhrasePair {
  size_t source_begin;
  size_t source_end;
  std::vector<Text> target;
  std::vector<std::pair<size_t, size_t>> links;  // Source and target positions within the pair.
};

// The last target words, in the caller's memory. Hypotheses with equal histories score alike from
// here on.
struct History {
  size_t hash() const;
  bool operator==(const History& other) const;

  uint32_t* words;
  size_t length;
};

// Shared by threads. Failures are thrown as std::runtime_error.
class Model {
 public:
  // BilingualNPLM makes no guesses, does not score the final </s>, and takes a word that is
  // spelled like a marker for that marker.
  Model(const char* path, bool as_bilingual_nplm);
  ~Model();

  size_t history_length() const;
  void start(History history) const;

 private:
  friend class PhraseScorer;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// One sentence, on one thread.
class PhraseScorer {
 public:
  struct Phrase;  // A pointer to one is valid until the next add().

  PhraseScorer(const Model& model, const std::vector<Text>& sentence);
  ~PhraseScorer();

  // What the pair may be expected to score, for pruning.
  float guess(const PhrasePair& pair);

  // A search applies each pair many times, so it is prepared once, under the caller's non-null key.
  const Phrase* find(const void* key) const;
  const Phrase* add(const void* key, const PhrasePair& pair);

  // `last` if the phrase completes the translation.
  float extend(const Phrase& phrase, bool last, History before, History after);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace moses
}  // namespace hybrid_mt
