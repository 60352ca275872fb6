#include "lm/backoff_weights.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "common/words.h"

namespace hybrid_mt {
namespace {

constexpr size_t kChunk = 1 << 13;

// Probabilities are floats, so less mass than this is rounding, and may even come out negative.
constexpr double kLeastMass = 1e-7;

// An n-gram of the list. Length 0 is the empty context.
struct Place {
  uint32_t length = 0;
  uint32_t index = 0;
};

// Works from short contexts to long, because each weight rests on the shorter contexts' weights.
class Normaliser {
 public:
  explicit Normaliser(NgramList& list)
      : levels_(list.levels),
        sentence_start_(list.vocabulary.find(kSentenceStart)),
        first_followers_(levels_.size()),
        suffixes_(levels_.size()) {
    suffixes_[0].resize(levels_[0].size());
  }

  // Sets the weights of this level, from the n-grams of the next.
  void weigh_level(size_t level, size_t threads, const Progress& progress) {
    const size_t contexts = levels_[level].size();
    std::vector<uint32_t>& first = first_followers_[level];
    first.resize(contexts + 1);
    for (const Ngram& follower : levels_[level + 1]) ++first[follower.context + 1];
    std::partial_sum(first.begin(), first.end(), first.begin());
    suffixes_[level + 1].resize(levels_[level + 1].size());
    const auto task = [&](size_t chunk) {
      const size_t end = std::min(contexts, (chunk + 1) * kChunk);
      for (size_t context = chunk * kChunk; context < end; ++context) weigh(level, context);
    };
    parallel_for((contexts + kChunk - 1) / kChunk, threads, task, progress);
  }

 private:
  // The mass that the context's own n-grams leave, over what the other words get by backing off.
  void weigh(size_t level, size_t context) {
    double left = 1;
    double left_below = 1;
    const std::vector<uint32_t>& first = first_followers_[level];
    for (size_t i = first[context]; i < first[context + 1]; ++i) {
      const Ngram& follower = levels_[level + 1][i];
      Place place = suffixes_[level][context];
      const double below = follow(place, follower.word);
      suffixes_[level + 1][i] = place;
      if (follower.word == sentence_start_) continue;  // Some tools list "<s> <s>".
      left -= from_log10(follower.probability);
      left_below -= from_log10(below);
    }
    levels_[level][context].backoff =
        std::log10(std::max(left, kLeastMass) / std::max(left_below, kLeastMass));
  }

  // The word's log10 probability after the context, which becomes the n-gram that gave it.
  double follow(Place& context, WordId word) const {
    double backoff = 0;
    for (; context.length > 0; context = suffixes_[context.length - 1][context.index]) {
      const Ngram* level = levels_[context.length].data();
      const uint32_t* first = &first_followers_[context.length - 1][context.index];
      const std::span followers(level + first[0], level + first[1]);
      const auto found = std::ranges::lower_bound(followers, word, {}, &Ngram::word);
      if (found != followers.end() && found->word == word) {
        context = {context.length + 1, static_cast<uint32_t>(&*found - level)};
        return backoff + found->probability;
      }
      backoff += levels_[context.length - 1][context.index].backoff;
    }
    context = {1, word};
    return backoff + levels_[0][word].probability;
  }

  std::vector<std::vector<Ngram>>& levels_;
  const WordId sentence_start_;
  std::vector<std::vector<uint32_t>> first_followers_;  // Indexes into the next level.
  std::vector<std::vector<Place>> suffixes_;  // The longest proper suffix that pruning has left.
};

}  // namespace

void set_backoff_weights(NgramList& list, size_t threads, const Progress& progress) {
  Normaliser normaliser(list);
  const double levels = list.levels.size() - 1;
  for (size_t level = 0; level < levels; ++level) {
    normaliser.weigh_level(level, threads, part_of(progress, level / levels, (level + 1) / levels));
  }
}

}  // namespace hybrid_mt
