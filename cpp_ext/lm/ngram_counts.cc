#include "lm/ngram_counts.h"

#include <algorithm>
#include <numeric>

#include "common/error.h"
#include "common/words.h"

namespace hybrid_mt {
namespace {

constexpr size_t kOccurrencesPerTask = 1 << 15;

// Keeps the text's positions grouped by the n-gram that starts there. Sorting each group by the
// following word splits it into the n-grams of the next level.
class Counter {
 public:
  explicit Counter(const IndexedText& text) {
    const size_t length = text.sentences.values().size() + 2 * text.sentences.size();
    if (length >= UINT32_MAX) throw InputError(text.name + ": more than 2^32 tokens");
    Vocabulary& vocabulary = result_.list.vocabulary;
    vocabulary.add(kUnknownWord);
    const WordId start = vocabulary.add(kSentenceStart);
    end_ = vocabulary.add(kSentenceEnd);
    const WordId markers = vocabulary.size();
    for (WordId id = 0; id < text.vocabulary.size(); ++id) vocabulary.add(text.vocabulary.word(id));
    tokens_.reserve(length);
    for (size_t row = 0; row < text.sentences.size(); ++row) {
      tokens_.push_back(start);
      for (const WordId id : text.sentences[row]) tokens_.push_back(markers + id);
      tokens_.push_back(end_);
    }
    count_unigrams();
  }

  void add_level(size_t threads, const Progress& progress) {
    const size_t level = result_.levels.size();
    const std::vector<uint32_t> tasks = split_contexts();
    std::vector<size_t> offsets(tasks.size());
    const auto sort_task = [&](size_t task) {
      size_t distinct = 0;
      for (uint32_t context = tasks[task]; context < tasks[task + 1]; ++context) {
        distinct += sort_by_next_word(continued(level, context), level);
      }
      offsets[task + 1] = distinct;
    };
    parallel_for(tasks.size() - 1, threads, sort_task, part_of(progress, 0, 0.7));
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

    auto& ngrams = result_.list.levels.emplace_back(offsets.back());
    auto& counts = result_.levels.emplace_back(offsets.back());
    std::vector<uint32_t> group_starts(offsets.back());
    std::vector<uint32_t> ngram_at(tokens_.size());
    const auto fill_task = [&](size_t task) {
      size_t end = offsets[task];
      for (uint32_t context = tasks[task]; context < tasks[task + 1]; ++context) {
        WordId word = kNoWord;
        for (const Occurrence& occurrence : continued(level, context)) {
          if (occurrence.next_word != word) {
            word = occurrence.next_word;
            ngrams[end] = {context, word, 0, 0};
            counts[end].suffix = ngram_at_[occurrence.position + 1];
            group_starts[end++] = &occurrence - occurrences_.data();
          }
          ++counts[end - 1].count;
          ngram_at[occurrence.position] = end - 1;
        }
      }
    };
    parallel_for(tasks.size() - 1, threads, fill_task, part_of(progress, 0.7, 1));
    group_starts_ = std::move(group_starts);
    ngram_at_ = std::move(ngram_at);
  }

  NgramCounts result() && { return std::move(result_); }

 private:
  struct Occurrence {
    uint32_t position;
    WordId next_word;
  };

  void count_unigrams() {
    const size_t words = result_.list.vocabulary.size();
    auto& ngrams = result_.list.levels.emplace_back(words);
    auto& counts = result_.levels.emplace_back(words);
    for (const WordId word : tokens_) ++counts[word].count;
    uint32_t end = 0;
    for (WordId word = 0; word < words; ++word) {
      ngrams[word].word = word;
      group_starts_.push_back(end += counts[word].count);
    }
    occurrences_.resize(tokens_.size());
    for (uint32_t position = tokens_.size(); position-- > 0;) {
      occurrences_[--group_starts_[tokens_[position]]].position = position;
    }
    ngram_at_ = tokens_;
  }

  // Bounds of runs of contexts that make about equal work.
  std::vector<uint32_t> split_contexts() const {
    std::vector<uint32_t> bounds{0};
    for (uint32_t context = 0; context < group_starts_.size(); ++context) {
      if (group_starts_[context] - group_starts_[bounds.back()] >= kOccurrencesPerTask) {
        bounds.push_back(context);
      }
    }
    bounds.push_back(group_starts_.size());
    return bounds;
  }

  // The occurrences of a context, or none if it ends a sentence.
  std::span<Occurrence> continued(size_t level, uint32_t context) {
    if (result_.list.levels[level - 1][context].word == end_) return {};
    return {occurrences_.data() + group_starts_[context], result_.levels[level - 1][context].count};
  }

  // Returns the number of distinct words.
  size_t sort_by_next_word(std::span<Occurrence> group, size_t context_length) const {
    for (Occurrence& each : group) each.next_word = tokens_[each.position + context_length];
    if (group.size() < 2) return group.size();
    std::ranges::sort(group, {}, &Occurrence::next_word);
    size_t distinct = 1;
    for (size_t i = 1; i < group.size(); ++i) {
      distinct += group[i].next_word != group[i - 1].next_word;
    }
    return distinct;
  }

  NgramCounts result_;
  WordId end_;
  std::vector<WordId> tokens_;
  std::vector<Occurrence> occurrences_;
  // Both describe the level added last.
  std::vector<uint32_t> group_starts_;
  std::vector<uint32_t> ngram_at_;
};

}  // namespace

NgramCounts count_ngrams(const IndexedText& text, size_t order, size_t threads,
                         const Progress& progress) {
  Counter counter(text);
  for (size_t level = 1; level < order; ++level) {
    counter.add_level(threads, part_of(progress, 1.0 * level / order, (level + 1.0) / order));
  }
  return std::move(counter).result();
}

}  // namespace hybrid_mt
