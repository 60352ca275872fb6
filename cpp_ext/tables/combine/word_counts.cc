#include "tables/combine/word_counts.h"

#include <cmath>
#include <numeric>

#include "tables/lexicon_text.h"

namespace hybrid_mt {
namespace {

constexpr WordId kEmptyId = 0;

}  // namespace

void WordCounts::start_table() {
  for (const Side side : {kSource, kTarget}) {
    vocabularies_[side].add(kEmptyWord);
    totals_[side].emplace_back();
  }
}

void WordCounts::add_text(LineReader& counts_e2f, LineReader& counts_f2e) {
  start_table();
  read(kSource, counts_e2f);
  read(kTarget, counts_f2e);
}

void WordCounts::read(Side side, LineReader& lines) {
  std::vector<std::string_view> fields;
  for (std::string_view line; lines.next(line);) {
    split_fields(line, fields);
    if (fields.empty()) continue;
    if (fields.size() != 4) lines.fail("expected two words, their count and the second's count");
    const double joint = lines.to_double(fields[2]);
    const double given = lines.to_double(fields[3]);
    if (joint <= 0 || joint > given || std::isinf(given)) {
      lines.fail("the counts must be positive and finite, and the first at most the second");
    }
    std::array<WordId, 2> words;
    words[side] = vocabularies_[side].add(fields[0]);
    words[other(side)] = vocabularies_[other(side)].add(fields[1]);
    if (!add(side, words, joint, given)) lines.fail("these two words are on an earlier line too");
  }
  if (totals_[side].back().empty()) throw InputError(lines.name() + ": the file is empty");
}

void WordCounts::add_corpus(const AlignedCorpus& corpus) {
  start_table();
  PageStore in_memory({"", SIZE_MAX});
  const Lexicon lexicon(corpus, in_memory, {});
  const auto sources = lexicon_spellings(corpus.source.vocabulary);
  const auto targets = lexicon_spellings(corpus.target.vocabulary);
  for (const auto& bucket : lexicon.pairs()) {
    for (const WordPair& pair : bucket) {
      const std::array words{vocabularies_[kSource].add(sources[pair.source]),
                             vocabularies_[kTarget].add(targets[pair.target])};
      add(kSource, words, pair.count, lexicon.target_total(pair.target));
      add(kTarget, words, pair.count, lexicon.source_total(pair.source));
    }
  }
}

bool WordCounts::add(Side side, std::array<WordId, 2> words, double joint, double given) {
  const uint32_t table = table_count() - 1;
  const uint32_t pair = pairs_.add(words);
  for (auto& firsts : first_count_) firsts.resize(pairs_.rows().size(), kNoRow);
  uint32_t& first = first_count_[side][pair];
  if (first != kNoRow && counts_[side][first].table == table) return false;
  counts_[side].push_back({first, table, joint});
  first = table_index(counts_[side].size() - 1);
  std::vector<double>& totals = totals_[side][table];
  totals.resize(vocabularies_[other(side)].size());
  totals[words[other(side)]] = given;
  return true;
}

double WordCounts::size_of(size_t table) const {
  double sum = 0;
  for (const auto& totals : totals_) {
    sum += std::reduce(totals.at(table).begin() + kEmptyId + 1, totals[table].end());
  }
  return sum / 2;
}

void WordCounts::look_up(const Pair& pair, Phrases& phrases) const {
  for (const Side side : {kSource, kTarget}) {
    split_fields(side == kSource ? pair.source : pair.target, phrases.fields);
    phrases.words[side].clear();
    for (const auto word : phrases.fields) {
      WordId id = vocabularies_[side].find(word);
      // Moses counts a real word of that spelling with the empty word; we escape it.
      if (id == kEmptyId) id = vocabularies_[side].find(kEscapedEmptyWord);
      phrases.words[side].push_back(id == kNoWord && word == kEmptyWord ? kEmptyId : id);
    }
  }
}

bool WordCounts::explain(Side side, size_t position, const Phrases& phrases,
                         std::span<const PhraseLink> links, std::vector<uint32_t>& pairs) const {
  pairs.clear();
  std::array words{kEmptyId, kEmptyId};
  words[side] = phrases.words[side][position];
  for (const PhraseLink link : links) {
    const std::array ends{link.source, link.target};
    if (ends[side] != position) continue;
    words[other(side)] = phrases.words[other(side)][ends[other(side)]];
    pairs.push_back(pairs_.find(words));
  }
  if (pairs.empty()) pairs.push_back(pairs_.find(words));
  return std::ranges::all_of(
      pairs, [&](uint32_t pair) { return pair != kNoRow && first_count_[side][pair] != kNoRow; });
}

double WordCounts::total(Side side, size_t table, uint32_t pair) const {
  const WordId given = pairs_.rows()[pair][other(side)];
  return given < totals_[side][table].size() ? totals_[side][table][given] : 0;
}

void WordCounts::counts_of(Side side, uint32_t pair, std::span<double> joint,
                           std::span<double> given, Transform transform) const {
  std::ranges::fill(joint, 0);
  for (uint32_t at = first_count_[side][pair]; at != kNoRow; at = counts_[side][at].next) {
    joint[counts_[side][at].table] = counts_[side][at].value;
  }
  for (size_t table = 0; table < table_count(); ++table) given[table] = total(side, table, pair);
  if (transform) transform(side, joint, given);
}

std::vector<double> WordCounts::probabilities(Side side, std::span<const double> weights,
                                              Transform transform) const {
  std::vector<double> joint(table_count());
  std::vector<double> given(table_count());
  std::vector<double> result(pairs_.rows().size());
  for (uint32_t pair = 0; pair < result.size(); ++pair) {
    if (first_count_[side][pair] == kNoRow) continue;
    counts_of(side, pair, joint, given, transform);
    result[pair] = std::inner_product(joint.begin(), joint.end(), weights.begin(), 0.0) /
                   std::inner_product(given.begin(), given.end(), weights.begin(), 0.0);
  }
  return result;
}

}  // namespace hybrid_mt
