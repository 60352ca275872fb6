#include "lm/ngram_counts.h"

#include <algorithm>
#include <numeric>

#include "common/error.h"
#include "common/runs.h"
#include "common/words.h"

namespace hybrid_mt {
namespace {

constexpr size_t kOccurrencesPerTask = 1 << 15;
constexpr size_t kLookAhead = 24;
constexpr uint32_t kNone = UINT32_MAX;  // Where the sentence ends before the n-gram would.

// Keeps the text's positions grouped by the n-gram that starts there. Sorting each group by the
// n-gram that starts one word later splits it into the n-grams of the next level.
class Counter {
 public:
  Counter(const IndexedText& text, PageStore& pages) : pages_(pages) {
    const size_t length = text.sentences.values().size() + 2 * text.sentences.size();
    if (length >= UINT32_MAX) throw InputError(text.name + ": more than 2^32 tokens");
    Vocabulary& vocabulary = result_.vocabulary;
    vocabulary.add(kUnknownWord);
    const WordId start = vocabulary.add(kSentenceStart);
    const WordId end = vocabulary.add(kSentenceEnd);
    const WordId markers = vocabulary.size();
    for (WordId id = 0; id < text.vocabulary.size(); ++id) vocabulary.add(text.vocabulary.word(id));
    ngram_at_.reserve(length);
    for (size_t row = 0; row < text.sentences.size(); ++row) {
      ngram_at_.push_back(start);
      for (const WordId id : text.sentences[row]) ngram_at_.push_back(markers + id);
      ngram_at_.push_back(end);
    }
    count_unigrams(end);
  }

  void add_level(const Workers& workers) {
    const auto tasks = split_contexts();
    std::vector<size_t> offsets(tasks.size() + 1);
    workers.part(0, 0.7).run(tasks.size(),
                             [&](size_t task) { offsets[task + 1] = sort_by_suffix(tasks[task]); });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    for (const uint32_t position : std::exchange(sentence_ends_, {})) ngram_at_[position] = kNone;

    LevelCounts& level = result_.levels.emplace_back(pages_);
    make_in_order(
        tasks.size(), workers.part(0.7, 1),
        [&](size_t task) { return number(tasks[task], offsets[task], offsets[task + 1]); },
        [&](const std::vector<NgramCount>& ngrams) {
          level.ngrams.append(ngrams);
          if (!ngrams.empty()) level.bounds.push_back(level.ngrams.size());
        });
  }

  NgramCounts result() && { return std::move(result_); }

 private:
  struct Occurrence {
    uint32_t position;
    uint32_t key;  // Its n-gram between levels, and the next one's suffix within a level.
  };

  // Nothing follows </s>, so its positions are left out.
  void count_unigrams(WordId end) {
    std::vector<uint32_t> ends(result_.vocabulary.size());
    for (const WordId word : ngram_at_) ++ends[word];
    LevelCounts& level = result_.levels.emplace_back(pages_);
    for (const uint32_t count : ends) level.ngrams.push({0, 0, count});
    level.bounds.push_back(ends.size());

    ends[end] = 0;
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    occurrences_.resize(ends.back());
    for (uint32_t position = ngram_at_.size(); position-- > 0;) {
      const WordId word = ngram_at_[position];
      if (word == end) {
        sentence_ends_.push_back(position);
      } else {
        occurrences_[--ends[word]] = {position, word};
      }
    }
  }

  // Runs of whole contexts that make about equal work.
  std::vector<std::span<Occurrence>> split_contexts() {
    std::vector<std::span<Occurrence>> tasks;
    for (std::span rest(occurrences_); !rest.empty(); rest = rest.subspan(tasks.back().size())) {
      size_t size = std::min(rest.size(), kOccurrencesPerTask);
      while (size < rest.size() && rest[size].key == rest[size - 1].key) ++size;
      tasks.push_back(rest.first(size));
    }
    return tasks;
  }

  void prefetch(std::span<const Occurrence> task, const Occurrence& occurrence) const {
    const size_t coming = &occurrence - task.data() + kLookAhead;
    if (coming < task.size()) __builtin_prefetch(&ngram_at_[task[coming].position]);
  }

  // Suffixes of one context are in the order of their last words. Returns how many n-grams it
  // finds.
  size_t sort_by_suffix(std::span<Occurrence> task) const {
    size_t distinct = 0;
    for_each_run(task, &Occurrence::key, [&](std::span<Occurrence> group) {
      if (group[0].key == kNone) return;
      for (Occurrence& each : group) {
        prefetch(task, each);
        each.key = ngram_at_[each.position + 1];
      }
      if (group[0].key == kNone) return;
      if (group.size() > 1) std::ranges::sort(group, {}, &Occurrence::key);
      for_each_run(group, &Occurrence::key, [&](auto) { ++distinct; });
    });
    return distinct;
  }

  std::vector<NgramCount> number(std::span<Occurrence> task, size_t begin, size_t end) {
    std::vector<NgramCount> ngrams;
    ngrams.reserve(end - begin);
    for (Occurrence& each : task) {
      prefetch(task, each);
      uint32_t& ngram = ngram_at_[each.position];
      if (each.key != kNone) {
        if (ngrams.empty() || ngrams.back().context != ngram || ngrams.back().suffix != each.key) {
          ngrams.push_back({ngram, each.key, 0});
        }
        ++ngrams.back().count;
        each.key = begin + ngrams.size() - 1;
      }
      ngram = each.key;
    }
    return ngrams;
  }

  PageStore& pages_;
  NgramCounts result_;
  LargeVector<Occurrence> occurrences_;
  LargeVector<uint32_t> ngram_at_;       // Of the level added last.
  std::vector<uint32_t> sentence_ends_;  // Until they stop being unigrams.
};

}  // namespace

NgramCounts count_ngrams(const IndexedText& text, size_t order, PageStore& pages,
                         const Workers& workers) {
  Counter counter(text, pages);
  for (size_t level = 1; level < order; ++level) {
    counter.add_level(workers.part(1.0 * level / order, (level + 1.0) / order));
  }
  return std::move(counter).result();
}

}  // namespace hybrid_mt
