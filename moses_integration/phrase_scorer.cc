#include "phrase_scorer.h"

#include <atomic>
#include <cstdio>
#include <limits>

#include "common/error.h"
#include "nnjm/affiliation.h"
#include "nnjm/sentence_scorer.h"

namespace hybrid_mt::moses {

size_t History::hash() const {
  uint64_t hash = length;
  for (size_t i = 0; i < length; ++i) hash = hash_combine(hash, words[i]);
  return hash;
}

bool History::operator==(const History& other) const {
  return std::equal(words, words + length, other.words, other.words + other.length);
}

struct Model::Parts {
  WordId id(const JointVocabulary& vocabulary, Text text) const {
    const std::string_view word(text.data, text.size);
    return as_bilingual_nplm ? vocabulary.symbol_id(word) : vocabulary.text_id(word);
  }

  std::vector<WordId> source_ids(const std::vector<Text>& sentence) const {
    std::vector<WordId> ids;
    for (const Text word : sentence) ids.push_back(id(model.stored().source, word));
    return ids;
  }

  const JointModel model;
  const bool as_bilingual_nplm;
  mutable std::atomic<bool> warned_of_no_links = false;
};

Model::Model(const char* path, bool as_bilingual_nplm)
    : parts_(new Parts{JointModel(path), as_bilingual_nplm}) {}

Model::~Model() = default;

size_t Model::history_length() const { return parts_->model.history_length(); }

void Model::start(History history) const {
  std::fill_n(history.words, history.length, parts_->model.target_start());
}

// Moses leaves little of ours in the processor's cache, so a phrase and its key share one line.
struct alignas(64) PhraseScorer::Phrase {
  std::span<const AffiliatedWord> words() const {
    return {length <= std::size(short_words) ? short_words : long_words.get(), length};
  }

  const void* key = nullptr;
  std::unique_ptr<AffiliatedWord[]> long_words;
  size_t length = 0;
  AffiliatedWord short_words[5];
};

struct PhraseScorer::Parts {
  Parts(const Model::Parts& shared, const std::vector<Text>& sentence)
      : shared(shared),
        sentence_length(sentence.size()),
        scorer(shared.model, shared.source_ids(sentence), !shared.as_bilingual_nplm,
               Precision::kExact) {}

  // The phrase with this key, or else the free place for it.
  Phrase& place_of(const void* key) {
    for (size_t slot = hash_combine(0, reinterpret_cast<uintptr_t>(key));; ++slot) {
      Phrase& phrase = phrases[slot & (phrases.size() - 1)];
      if (phrase.key == key || phrase.key == nullptr) return phrase;
    }
  }

  void make_room() {
    if (2 * ++phrase_count < phrases.size()) return;
    for (Phrase& phrase : std::exchange(phrases, std::vector<Phrase>(2 * phrases.size()))) {
      if (phrase.key) place_of(phrase.key) = std::move(phrase);
    }
  }

  std::span<const AffiliatedWord> prepare(const PhrasePair& pair) {
    read_links(pair);
    affiliate(links, pair.source_end - pair.source_begin, pair.target.size(), positions);
    prepared.resize(pair.target.size());
    for (size_t i = 0; i < pair.target.size(); ++i) {
      prepared[i] = {shared.id(shared.model.stored().target, pair.target[i]),
                     static_cast<uint32_t>(pair.source_begin + positions[i])};
    }
    return prepared;
  }

  void read_links(const PhrasePair& pair) {
    const size_t source_length = pair.source_end - pair.source_begin;
    if (pair.source_begin >= pair.source_end || pair.source_end > sentence_length ||
        std::max(source_length, pair.target.size()) > std::numeric_limits<uint16_t>::max()) {
      throw InputError(describe(pair) + " does not fit its sentence");
    }
    links.clear();
    for (const auto& [source, target] : pair.links) {
      if (source >= source_length || target >= pair.target.size()) {
        throw InputError(describe(pair) + " has the alignment point " + std::to_string(source) +
                         "-" + std::to_string(target) + ", which lies outside it");
      }
      links.push_back({static_cast<uint16_t>(source), static_cast<uint16_t>(target)});
    }
    if (links.empty() && source_length > 1 && !pair.target.empty() &&
        !shared.warned_of_no_links.exchange(true)) {
      std::fprintf(stderr,
                   "HybridNNJM: warning: %s has no word alignment; the words of such phrases are "
                   "centred on the middle source word\n",
                   describe(pair).c_str());
    }
  }

  static std::string describe(const PhrasePair& pair) {
    std::string text;
    for (const Text word : pair.target) {
      text.append(text.empty() ? "" : " ").append(word.data, word.size);
    }
    return "the phrase '" + text + "'";
  }

  const Model::Parts& shared;
  const size_t sentence_length;
  SentenceScorer scorer;
  std::vector<Phrase> phrases = std::vector<Phrase>(4);
  size_t phrase_count = 0;
  std::vector<AffiliatedWord> prepared;
  std::vector<Link> links;
  std::vector<uint16_t> positions;
};

PhraseScorer::PhraseScorer(const Model& model, const std::vector<Text>& sentence)
    : parts_(std::make_unique<Parts>(*model.parts_, sentence)) {}

PhraseScorer::~PhraseScorer() = default;

float PhraseScorer::guess(const PhrasePair& pair) {
  if (parts_->shared.as_bilingual_nplm) return 0;
  return parts_->scorer.guess(parts_->prepare(pair));
}

const PhraseScorer::Phrase* PhraseScorer::find(const void* key) const {
  const Phrase& phrase = parts_->place_of(key);
  return phrase.key ? &phrase : nullptr;
}

const PhraseScorer::Phrase* PhraseScorer::add(const void* key, const PhrasePair& pair) {
  const auto words = parts_->prepare(pair);
  parts_->make_room();
  Phrase& phrase = parts_->place_of(key);
  phrase.key = key;
  phrase.length = words.size();
  if (words.size() > std::size(phrase.short_words)) {
    phrase.long_words = std::make_unique<AffiliatedWord[]>(words.size());
  }
  std::ranges::copy(words, phrase.long_words ? phrase.long_words.get() : phrase.short_words);
  return &phrase;
}

float PhraseScorer::extend(const Phrase& phrase, bool last, History before, History after) {
  return parts_->scorer.extend(phrase.words(), last, before.words, after.words);
}

}  // namespace hybrid_mt::moses
