#include <algorithm>
#include <charconv>

#include "lm/arpa.h"

namespace hybrid_mt {
namespace {

constexpr size_t kChunk = 1 << 13;

void append_float(std::string& text, float value) {
  char buffer[32];
  text.append(buffer, std::to_chars(buffer, buffer + sizeof buffer, value).ptr);
}

void append_words(std::string& text, const NgramList& list, size_t level, const Ngram& ngram) {
  if (level > 0) append_words(text, list, level - 1, list.levels[level - 1][ngram.context]);
  text += level > 0 ? ' ' : '\t';
  text += list.vocabulary.word(ngram.word);
}

void append_line(std::string& text, const NgramList& list, size_t level, const Ngram& ngram) {
  append_float(text, ngram.probability);
  append_words(text, list, level, ngram);
  if (level + 1 < list.levels.size()) {
    text += '\t';
    append_float(text, ngram.backoff);
  }
  text += '\n';
}

}  // namespace

void write_arpa(const NgramList& list, const TextSink& sink, size_t threads,
                const Progress& progress) {
  double total = 0;
  sink("\\data\\\n");
  for (size_t level = 0; level < list.levels.size(); ++level) {
    const size_t count = list.levels[level].size();
    sink("ngram " + std::to_string(level + 1) + "=" + std::to_string(count) + "\n");
    total += count;
  }
  size_t written = 0;
  std::vector<std::string> texts(4 * threads);
  for (size_t level = 0; level < list.levels.size(); ++level) {
    sink("\n\\" + std::to_string(level + 1) + "-grams:\n");
    const std::vector<Ngram>& ngrams = list.levels[level];
    for (size_t begin = 0; begin < ngrams.size(); begin += texts.size() * kChunk) {
      const size_t end = std::min(ngrams.size(), begin + texts.size() * kChunk);
      const size_t chunks = (end - begin + kChunk - 1) / kChunk;
      parallel_for(chunks, threads, [&](size_t chunk) {
        // Neighbours in `texts` share a cache line, so each is filled elsewhere.
        std::string text = std::move(texts[chunk]);
        text.clear();
        const size_t first = begin + chunk * kChunk;
        for (size_t i = first; i < std::min(end, first + kChunk); ++i) {
          append_line(text, list, level, ngrams[i]);
        }
        texts[chunk] = std::move(text);
      });
      for (size_t chunk = 0; chunk < chunks; ++chunk) sink(texts[chunk]);
      written += end - begin;
      if (progress) progress(written / total);
    }
  }
  sink("\n\\end\\\n");
}

}  // namespace hybrid_mt
