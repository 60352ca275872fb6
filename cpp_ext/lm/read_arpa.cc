#include <algorithm>
#include <cmath>

#include "common/hash.h"
#include "common/words.h"
#include "lm/arpa.h"

namespace hybrid_mt {
namespace {

constexpr float kMissingUnknownProbability = -100;

// Finds the n-grams of one level by context and word.
class LevelIndex {
 public:
  // Appends the n-gram as kUnlisted if it is new.
  uint32_t find_or_add(std::vector<Ngram>& level, uint32_t context, WordId word) {
    if (2 * level.size() >= slots_.size()) {
      slots_.assign(2 * slots_.size(), kFree);
      for (uint32_t i = 0; i < level.size(); ++i) slot(level, level[i].context, level[i].word) = i;
    }
    uint32_t& index = slot(level, context, word);
    if (index == kFree) {
      index = level.size();
      level.push_back({context, word, kUnlisted, 0});
    }
    return index;
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;

  uint32_t& slot(const std::vector<Ngram>& level, uint32_t context, WordId word) {
    for (size_t hash = hash_combine(hash_combine(0, context), word);; ++hash) {
      uint32_t& index = slots_[hash & (slots_.size() - 1)];
      if (index == kFree || (level[index].context == context && level[index].word == word)) {
        return index;
      }
    }
  }

  std::vector<uint32_t> slots_{kFree};
};

class ArpaReader {
 public:
  ArpaReader(LineReader& lines, const Progress& progress) : lines_(lines), progress_(progress) {}

  NgramList read() && {
    read_counts();
    list_.levels.resize(counts_.size());
    indexes_.resize(counts_.size());
    for (size_t order = 1; order <= counts_.size(); ++order) {
      read_section(order);
      if (order == 1) complete_markers();
    }
    expect("\\end\\");
    return std::move(list_);
  }

 private:
  void next_line() {
    do {
      if (!lines_.next(line_)) lines_.fail("the file is cut short: it ends before \\end\\");
      split_fields(line_, fields_);
    } while (fields_.empty());
  }

  bool at_heading() const { return fields_[0].starts_with('\\'); }

  void expect(const std::string& heading) const {
    if (fields_.size() != 1 || fields_[0] != heading) {
      lines_.fail("expected " + heading + " but found " + in_quotes(line_));
    }
  }

  void read_counts() {
    do {
      if (!lines_.next(line_)) lines_.fail("not an ARPA file: it has no \\data\\ line");
      // IRSTLM's own variants look the same further down, but their numbers mean something else.
      if (line_ == "iARPA" || line_.starts_with("qARPA")) {
        lines_.fail("this is an IRSTLM format; convert it to ARPA with compile-lm --text=yes");
      }
      split_fields(line_, fields_);
    } while (fields_.size() != 1 || fields_[0] != "\\data\\");
    for (next_line(); counts_.empty() || !at_heading(); next_line()) {
      std::string joined;
      for (const auto field : fields_) joined += field;
      const std::string order = std::to_string(counts_.size() + 1);
      const std::string start = "ngram" + order + "=";
      if (!joined.starts_with(start)) {
        lines_.fail("expected 'ngram " + order + "=COUNT' but found " + in_quotes(line_));
      }
      if (counts_.size() == kMaxOrder) {
        lines_.fail("the order may be at most " + std::to_string(kMaxOrder));
      }
      counts_.push_back(lines_.to_count(std::string_view(joined).substr(start.size())));
      declared_total_ += counts_.back();
    }
  }

  void read_section(size_t order) {
    const std::string name = std::to_string(order) + "-grams";
    expect('\\' + name + ':');
    size_t count = 0;
    for (next_line(); !at_heading(); next_line(), ++count) {
      read_ngram(order);
      if (progress_ && lines_.line_number() % (1 << 16) == 0) {
        progress_(std::min(1.0, lines_.line_number() / declared_total_));
      }
    }
    if (count != counts_[order - 1]) {
      lines_.fail("the header promises " + std::to_string(counts_[order - 1]) + " " + name +
                  ", but there are " + std::to_string(count));
    }
  }

  void read_ngram(size_t order) {
    if (fields_.size() != order + 1 && fields_.size() != order + 2) {
      lines_.fail("expected a probability, a " + std::to_string(order) +
                  "-gram and perhaps a back-off weight, but found " + in_quotes(line_));
    }
    const float probability = lines_.to_double(fields_[0]);
    if (probability > 0) lines_.fail(in_quotes(fields_[0]) + " is above 0, so no log probability");
    const float backoff = fields_.size() == order + 2 ? lines_.to_double(fields_.back()) : 0;
    if (std::isinf(backoff)) lines_.fail("a back-off weight must be finite");

    if (order == 1 && fields_[1] == "<UNK>") {
      capital_unknown_ = list_.vocabulary.find(kUnknownWord) == kNoWord;
    }
    uint32_t index = order == 1 ? add_word(word_at(0)) : known_word(0);
    for (size_t level = 1; level < order; ++level) {
      index = indexes_[level].find_or_add(list_.levels[level], index, known_word(level));
    }
    Ngram& ngram = list_.levels[order - 1][index];
    if (ngram.probability != kUnlisted) lines_.fail("this n-gram is listed twice");
    ngram.probability = probability;
    ngram.backoff = backoff;
  }

  // Some tools write the marker in capitals. Once <unk> has been listed, <UNK> is just a word.
  std::string_view word_at(size_t position) const {
    const std::string_view word = fields_[position + 1];
    return word == "<UNK>" && capital_unknown_ ? kUnknownWord : word;
  }

  WordId add_word(std::string_view word) {
    const WordId id = list_.vocabulary.add(word);
    if (id == list_.levels[0].size()) list_.levels[0].push_back({0, id, kUnlisted, 0});
    return id;
  }

  WordId known_word(size_t position) const {
    const WordId id = list_.vocabulary.find(word_at(position));
    if (id == kNoWord) lines_.fail(in_quotes(word_at(position)) + " is not among the 1-grams");
    return id;
  }

  void complete_markers() {
    for (const auto marker : {kSentenceStart, kSentenceEnd}) {
      if (list_.vocabulary.find(marker) == kNoWord) {
        lines_.fail("the 1-grams lack " + std::string(marker));
      }
    }
    const WordId unknown = add_word(kUnknownWord);
    float& probability = list_.levels[0][unknown].probability;
    if (probability == kUnlisted) probability = kMissingUnknownProbability;
  }

  LineReader& lines_;
  const Progress& progress_;
  std::string_view line_;
  std::vector<std::string_view> fields_;
  std::vector<size_t> counts_;
  double declared_total_ = 0;
  bool capital_unknown_ = false;
  NgramList list_;
  std::vector<LevelIndex> indexes_;
};

}  // namespace

NgramList read_arpa(LineReader& lines, const Progress& progress) {
  return ArpaReader(lines, progress).read();
}

}  // namespace hybrid_mt
