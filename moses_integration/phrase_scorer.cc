#include "phrase_scorer.h"

#include <atomic>
#include <cstdio>
#include <limits>
#include <memory_resource>
#include <unordered_map>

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

struct PhraseScorer::Phrase {
  std::pmr::vector<AffiliatedWord> words;
};

struct PhraseScorer::Parts {
  Parts(const Model::Parts& shared, const std::vector<Text>& sentence)
      : shared(shared),
        sentence_length(sentence.size()),
        scorer(shared.model, shared.source_ids(sentence), !shared.as_bilingual_nplm,
               Precision::kExact) {}

  void prepare(const PhrasePair& pair, Phrase& phrase) {
    read_links(pair);
    affiliate(links, pair.source_end - pair.source_begin, pair.target.size(), positions);
    phrase.words.resize(pair.target.size());
    for (size_t i = 0; i < pair.target.size(); ++i) {
      phrase.words[i] = {shared.id(shared.model.stored().target, pair.target[i]),
                         static_cast<uint32_t>(pair.source_begin + positions[i])};
    }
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
  // Together, and not strewn among Moses's hypotheses, they stay in the cache.
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_map<const void*, Phrase> phrases{&arena};
  Phrase guessed;
  std::vector<Link> links;
  std::vector<uint16_t> positions;
};

PhraseScorer::PhraseScorer(const Model& model, const std::vector<Text>& sentence)
    : parts_(std::make_unique<Parts>(*model.parts_, sentence)) {}

PhraseScorer::~PhraseScorer() = default;

float PhraseScorer::guess(const PhrasePair& pair) {
  if (parts_->shared.as_bilingual_nplm) return 0;
  parts_->prepare(pair, parts_->guessed);
  return parts_->scorer.guess(parts_->guessed.words);
}

const PhraseScorer::Phrase* PhraseScorer::find(const void* key) const {
  const auto found = parts_->phrases.find(key);
  return found == parts_->phrases.end() ? nullptr : &found->second;
}

const PhraseScorer::Phrase* PhraseScorer::add(const void* key, const PhrasePair& pair) {
  Phrase phrase{std::pmr::vector<AffiliatedWord>(&parts_->arena)};
  parts_->prepare(pair, phrase);
  return &parts_->phrases.insert_or_assign(key, std::move(phrase)).first->second;
}

float PhraseScorer::extend(const Phrase& phrase, bool last, History before, History after) {
  return parts_->scorer.extend(phrase.words, last, before.words, after.words);
}

}  // namespace hybrid_mt::moses
