#include "selection/cross_entropy.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "common/words.h"
#include "lm/kneser_ney.h"

namespace hybrid_mt::selection {
namespace {

constexpr size_t kLanes = 32;

// The model's id of word 0. The others follow it.
WordId first_id(const Vocabulary& words, const Sentences& sentences) {
  const WordId first = words.find("0");
  const auto in_model = [&](WordId id) { return size_t{first} + id < words.size(); };
  if (first == kNoWord || !std::ranges::all_of(sentences.values(), in_model)) {
    throw std::invalid_argument("the model has another vocabulary");
  }
  return first;
}

// The n-gram that ends at `end` and has level + 1 words, if the model lists it.
const Ngram* find(const NgramList& model, const WordId* end, size_t level) {
  if (level == 0) return &model.levels[0][*end];
  const Ngram* context = find(model, end - 1, level - 1);
  if (!context) return nullptr;
  const auto key = [](const Ngram& ngram) { return std::pair(ngram.context, ngram.word); };
  const std::pair<uint32_t, WordId> wanted(context - model.levels[level - 1].data(), *end);
  const auto found = std::ranges::lower_bound(model.levels[level], wanted, {}, key);
  return found != model.levels[level].end() && key(*found) == wanted ? &*found : nullptr;
}

double log_probability(const NgramList& model, const WordId* word, size_t history) {
  if (const Ngram* ngram = find(model, word, history)) return ngram->probability;
  const Ngram* context = find(model, word - 1, history - 1);
  return (context ? context->backoff : 0) + log_probability(model, word, history - 1);
}

}  // namespace

NgramList estimate_over(const DomainVocabulary& vocabulary, const Lines& lines, size_t order,
                        size_t threads) {
  IndexedText text;
  text.name = "the sample";
  for (WordId id = 0; id < vocabulary.size(); ++id) text.vocabulary.add(std::to_string(id));
  text.sentences = vocabulary.index(lines);
  return estimate_kneser_ney(text, order, {"", SIZE_MAX}, threads)->list();
}

std::vector<double> log_probabilities(const NgramModel& model, const Sentences& sentences) {
  const WordId first = first_id(model.vocabulary(), sentences);
  std::vector<double> totals(sentences.size());
  // Sentences advance side by side, so that their waits for memory overlap.
  struct Lane {
    size_t sentence;
    size_t position;
  };
  Lane lanes[kLanes];
  NgramModel::Query queries[kLanes];
  size_t active = 0;
  for (size_t next = 0; next < sentences.size() || active > 0;) {
    for (; active < kLanes && next < sentences.size(); ++active) {
      lanes[active] = {next++, 0};
      queries[active].state = model.start_state();
    }
    for (size_t i = 0; i < active; ++i) {
      const auto words = sentences[lanes[i].sentence];
      const size_t position = lanes[i].position++;
      queries[i].word = position < words.size() ? first + words[position] : model.sentence_end();
    }
    model.score_all({queries, active});
    for (size_t i = active; i-- > 0;) {
      totals[lanes[i].sentence] += queries[i].score;
      if (queries[i].word == model.sentence_end()) {
        lanes[i] = lanes[--active];
        queries[i] = queries[active];
      }
    }
  }
  return totals;
}

double known_word_perplexity(const NgramList& model, const Sentences& sentences) {
  const WordId first = first_id(model.vocabulary, sentences);
  double total = 0;
  size_t scored = 0;
  std::vector<WordId> words;
  for (size_t row = 0; row < sentences.size(); ++row) {
    words.assign(1, model.vocabulary.find(kSentenceStart));
    for (const WordId id : sentences[row]) words.push_back(first + id);
    words.push_back(model.vocabulary.find(kSentenceEnd));
    for (size_t i = 1; i < words.size(); ++i) {
      if (words[i] == first + DomainVocabulary::kOther) continue;
      total += log_probability(model, &words[i], std::min(i, model.levels.size() - 1));
      ++scored;
    }
  }
  return std::pow(10, -total / scored);
}

}  // namespace hybrid_mt::selection
