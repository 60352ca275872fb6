#include "tables/lexicon_text.h"

#include "tables/word_order.h"

namespace hybrid_mt {
namespace {

constexpr size_t kBlockBytes = 1 << 18;

struct Side {
  explicit Side(const Vocabulary& vocabulary)
      : words(lexicon_spellings(vocabulary)), order(words) {}

  std::vector<std::string_view> words;
  WordOrder order;
};

struct Line {
  uint64_t rank;
  WordId word;
  WordId given;
  uint32_t units;
  uint32_t count;
  uint64_t total;
};

void write_lines(LargeVector<Line>& lines, const Side& words, const Side& given,
                 const TextSink& probability_sink, const TextSink& count_sink) {
  for (Line& line : lines) {
    line.rank = uint64_t{words.order.rank(line.word)} << 32 | given.order.rank(line.given);
  }
  std::ranges::sort(lines, {}, &Line::rank);
  std::string probabilities;
  std::string counts;
  for (const Line& line : lines) {
    for (std::string* text : {&probabilities, &counts}) {
      text->append(words.words[line.word]).append(" ").append(given.words[line.given]).append(" ");
    }
    const std::string digits = std::to_string(100'000'000 + line.units);  // Keeps leading zeros.
    probabilities.append(digits, 1, 1).append(".").append(digits, 2).append("\n");
    counts.append(std::to_string(line.count)).append(" ");
    counts.append(std::to_string(line.total)).append("\n");
    if (probabilities.size() >= kBlockBytes || &line == &lines.back()) {
      probability_sink(std::exchange(probabilities, {}));
      count_sink(std::exchange(counts, {}));
    }
  }
}

}  // namespace

std::vector<std::string_view> lexicon_spellings(const Vocabulary& vocabulary) {
  auto words = words_and(vocabulary, kEmptyWord);
  if (const WordId id = vocabulary.find(kEmptyWord); id != kNoWord) words[id] = kEscapedEmptyWord;
  return words;
}

void write_lexicon(const AlignedCorpus& corpus, const Lexicon& lexicon, const LexiconSinks& sinks,
                   const Workers& workers) {
  const Side source(corpus.source.vocabulary);
  const Side target(corpus.target.vocabulary);
  size_t line_count = 0;
  for (const auto& bucket : lexicon.pairs()) line_count += bucket.size();
  workers.run(2, [&](size_t direction) {
    const bool f2e = direction == 0;
    LargeVector<Line> lines;
    lines.reserve(line_count);
    for (const auto& bucket : lexicon.pairs()) {
      for (const WordPair& pair : bucket) {
        lines.push_back(f2e ? Line{0, pair.target, pair.source, pair.target_given_source,
                                   pair.count, lexicon.source_total(pair.source)}
                            : Line{0, pair.source, pair.target, pair.source_given_target,
                                   pair.count, lexicon.target_total(pair.target)});
      }
    }
    if (f2e) {
      write_lines(lines, target, source, sinks.f2e, sinks.counts_f2e);
    } else {
      write_lines(lines, source, target, sinks.e2f, sinks.counts_e2f);
    }
  });
}

}  // namespace hybrid_mt
