#include "nnjm/batch_scoring.h"

#include <algorithm>

#include "common/error.h"
#include "nnjm/block_scorer.h"

namespace hybrid_mt {
namespace {

constexpr size_t kBlockSize = BlockScorer::kSize;

size_t ngram_size(const JointModel& model) { return model.shape().context_size() + 1; }

[[noreturn]] void out_of_range(int64_t value, size_t limit, const char* what) {
  throw InputError(std::string(what) + " " + std::to_string(value) + " is outside 0 to " +
                   std::to_string(limit - 1));
}

WordId checked(int64_t value, size_t limit, const char* what) {
  if (static_cast<uint64_t>(value) >= limit) out_of_range(value, limit, what);
  return value;
}

// The history and the word.
void check_target_ids(const JointModel& model, const int64_t* given, WordId* ids) {
  const size_t size = model.stored().target.size(), length = model.history_length();
  for (size_t slot = 0; slot <= length; ++slot) {
    ids[slot] =
        given[slot] == -1 && slot < length ? kNoWord : checked(given[slot], size, "target id");
  }
}

}  // namespace

void score_ngrams(const JointModel& model, std::span<const int64_t> ngrams, bool normalise,
                  std::span<float> scores) {
  const size_t order = ngram_size(model), window = model.shape().window_size();
  if (ngrams.size() != scores.size() * order) {
    throw InputError("this model's n-grams have " + std::to_string(order) + " ids");
  }
  BlockScorer scorer(model);
  std::vector<WordId> ids(kBlockSize * order);
  float log_partitions[kBlockSize] = {};
  for (size_t first = 0; first < scores.size(); first += kBlockSize) {
    const size_t count = std::min(kBlockSize, scores.size() - first);
    for (size_t i = 0; i < count; ++i) {
      const int64_t* given = &ngrams[(first + i) * order];
      for (size_t slot = 0; slot < window; ++slot) {
        ids[i * order + slot] = checked(given[slot], model.stored().source.size(), "source id");
      }
      check_target_ids(model, given + window, &ids[i * order + window]);
    }
    scorer.score(ids.data(), count, &scores[first], normalise ? log_partitions : nullptr);
    for (size_t i = 0; i < count; ++i) scores[first + i] -= log_partitions[i];
  }
}

std::vector<float> score_ngram_lines(const JointModel& model, std::string_view lines,
                                     const std::string& name, size_t first_line, bool normalise) {
  const JointModelFile& stored = model.stored();
  const size_t order = ngram_size(model);
  std::vector<int64_t> ngrams;
  std::vector<std::string_view> words;
  for (size_t number = first_line; !lines.empty(); ++number) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    split_words(line, words);
    if (words.size() != order) {
      throw InputError(name + ", line " + std::to_string(number) + ": this model's n-grams have " +
                       std::to_string(order) + " words, but the line has " +
                       std::to_string(words.size()));
    }
    for (size_t slot = 0; slot < order; ++slot) {
      const auto& side = slot < model.shape().window_size() ? stored.source : stored.target;
      ngrams.push_back(side.symbol_id(words[slot]));
    }
  }
  std::vector<float> scores(ngrams.size() / order);
  score_ngrams(model, ngrams, normalise, scores);
  return scores;
}

void score_lookups(const JointModel& model, std::span<const int64_t> sentence,
                   std::span<const int64_t> lookups, Precision precision, std::span<float> scores) {
  const size_t width = model.history_length() + 2;
  if (lookups.size() != scores.size() * width) {
    throw InputError("this model's lookups have " + std::to_string(width) + " numbers");
  }
  std::vector<WordId> source_ids;
  for (const int64_t id : sentence) {
    source_ids.push_back(checked(id, model.stored().source.size(), "source id"));
  }
  const SourceRows rows(model, source_ids, precision);
  WordId ids[kMaxHistoryLength + 1];
  for (size_t i = 0; i < scores.size(); ++i) {
    const size_t position = checked(lookups[i * width], sentence.size() + 1, "position");
    check_target_ids(model, &lookups[i * width + 1], ids);
    scores[i] = rows.score(position, ids, ids[model.history_length()]);
  }
}

PairScores score_pairs(const JointModel& model, const AlignedCorpus& corpus, size_t threads,
                       const Progress& progress) {
  constexpr size_t kTaskSize = 16 * kBlockSize;
  const Examples examples(corpus, model.stored().source, model.stored().target,
                          model.source_radius(), model.history_length());
  const size_t order = examples.ngram_size();
  std::vector<float> scores(examples.size()), log_partitions(examples.size());
  const auto score_task = [&](size_t task) {
    BlockScorer scorer(model);
    std::vector<WordId> ids(kBlockSize * order);
    const size_t end = std::min((task + 1) * kTaskSize, examples.size());
    for (size_t first = task * kTaskSize; first < end; first += kBlockSize) {
      const size_t count = std::min(kBlockSize, end - first);
      for (size_t i = 0; i < count; ++i) examples.ngram(first + i, &ids[i * order]);
      scorer.score(ids.data(), count, &scores[first], &log_partitions[first]);
    }
  };
  parallel_for((examples.size() + kTaskSize - 1) / kTaskSize, threads, score_task, progress);

  PairScores totals{std::vector<double>(corpus.size()), std::vector<double>(corpus.size()),
                    examples.size()};
  for (size_t pair = 0; pair < corpus.size(); ++pair) {
    for (size_t i = examples.pair_starts()[pair]; i < examples.pair_starts()[pair + 1]; ++i) {
      totals.raw[pair] += scores[i];
      totals.normalised[pair] += scores[i] - log_partitions[i];
    }
  }
  return totals;
}

}  // namespace hybrid_mt
