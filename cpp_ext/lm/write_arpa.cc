#include <algorithm>
#include <charconv>
#include <numeric>

#include "common/workers.h"
#include "lm/arpa.h"

namespace hybrid_mt {
namespace {

constexpr size_t kChunk = 1 << 13;

// The part of one level that a chunk of lines needs.
struct Stretch {
  std::span<const Ngram> ngrams;
  size_t first = 0;
};

class LineWriter {
 public:
  // The lines are those of the last stretch. The others hold their contexts.
  LineWriter(const Vocabulary& vocabulary, std::span<const Stretch> levels)
      : vocabulary_(vocabulary), levels_(levels) {}

  std::string write(bool with_backoffs) && {
    text_.reserve(levels_.back().ngrams.size() * (24 + 6 * levels_.size()));
    for (const Ngram& ngram : levels_.back().ngrams) {
      append_float(ngram.probability);
      append_words(levels_.size() - 1, ngram);
      if (with_backoffs) {
        text_ += '\t';
        append_float(ngram.backoff);
      }
      text_ += '\n';
    }
    return std::move(text_);
  }

 private:
  void append_float(float value) {
    char buffer[32];
    text_.append(buffer, std::to_chars(buffer, buffer + sizeof buffer, value).ptr - buffer);
  }

  void append_words(size_t level, const Ngram& ngram) {
    if (level > 0) {
      const Stretch& contexts = levels_[level - 1];
      append_words(level - 1, contexts.ngrams[ngram.context - contexts.first]);
    }
    text_ += level > 0 ? ' ' : '\t';
    text_ += vocabulary_.word(ngram.word);
  }

  const Vocabulary& vocabulary_;
  std::span<const Stretch> levels_;
  std::string text_;
};

using Lines = std::function<std::string(size_t level, size_t begin, size_t end)>;

void write_levels(const std::vector<size_t>& counts, const Lines& lines, const TextSink& sink,
                  const Workers& workers) {
  sink("\\data\\\n");
  for (size_t level = 0; level < counts.size(); ++level) {
    sink("ngram " + std::to_string(level + 1) + "=" + std::to_string(counts[level]) + "\n");
  }
  const double total = std::reduce(counts.begin(), counts.end());
  for (size_t level = 0, written = 0; level < counts.size(); written += counts[level++]) {
    sink("\n\\" + std::to_string(level + 1) + "-grams:\n");
    make_in_order(
        batch_count(counts[level], kChunk),
        workers.part(written / total, (written + counts[level]) / total),
        [&](size_t chunk) {
          return lines(level, chunk * kChunk, std::min(counts[level], (chunk + 1) * kChunk));
        },
        sink);
  }
  sink("\n\\end\\\n");
}

}  // namespace

void write_arpa(const NgramList& list, const TextSink& sink, size_t threads,
                const Progress& progress) {
  const auto lines = [&](size_t level, size_t begin, size_t end) {
    std::vector<Stretch> stretches;
    for (size_t lower = 0; lower < level; ++lower) stretches.push_back({list.levels[lower]});
    stretches.push_back({std::span(list.levels[level]).subspan(begin, end - begin)});
    return LineWriter(list.vocabulary, stretches).write(level + 1 < list.levels.size());
  };
  write_levels(list.counts(), lines, sink, {threads, progress});
}

void write_arpa(const KneserNeyEstimate& estimate, const TextSink& sink, size_t threads,
                const Progress& progress) {
  const auto lines = [&](size_t level, size_t begin, size_t end) {
    std::vector<std::vector<Ngram>> read(level + 1);
    std::vector<Stretch> stretches(level + 1);
    for (size_t lower = level + 1; lower-- > 0;) {
      read[lower] = estimate.read(lower, begin, end);
      stretches[lower] = {read[lower], begin};
      begin = read[lower].front().context;
      end = read[lower].back().context + 1;
    }
    return LineWriter(estimate.vocabulary, stretches).write(level + 1 < estimate.levels.size());
  };
  write_levels(estimate.counts(), lines, sink, {threads, progress});
}

}  // namespace hybrid_mt
