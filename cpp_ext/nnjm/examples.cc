#include "nnjm/examples.h"

#include <algorithm>

#include "common/error.h"
#include "nnjm/affiliation.h"

namespace hybrid_mt {
namespace {

// Appends sentences as a model's ids, between <s> and </s> padding.
class PaddedText {
 public:
  PaddedText(const IndexedText& text, const JointVocabulary& vocabulary, size_t before,
             size_t after, std::vector<WordId>& ids)
      : text_(text),
        before_(before, vocabulary.symbol_id(kSentenceStart)),
        after_(after, vocabulary.symbol_id(kSentenceEnd)),
        ids_(ids) {
    const size_t size =
        ids.size() + text.sentences.values().size() + text.sentences.size() * (before + after);
    if (size > UINT32_MAX) throw InputError(text.name + ": too many words for a joint model");
    ids_.reserve(size);
    for (WordId id = 0; id < text.vocabulary.size(); ++id) {
      model_ids_.push_back(vocabulary.text_id(text.vocabulary.word(id)));
    }
  }

  // Returns where the sentence's padding starts.
  uint32_t append(size_t sentence) {
    if (text_.sentences[sentence].size() > UINT16_MAX) {
      throw InputError(text_.name + ", line " + std::to_string(sentence + 1) +
                       ": a sentence may have at most 65,535 words");
    }
    const uint32_t start = ids_.size();
    ids_.insert(ids_.end(), before_.begin(), before_.end());
    for (const WordId id : text_.sentences[sentence]) ids_.push_back(model_ids_[id]);
    ids_.insert(ids_.end(), after_.begin(), after_.end());
    return start;
  }

 private:
  const IndexedText& text_;
  std::vector<WordId> before_;
  std::vector<WordId> after_;
  std::vector<WordId> model_ids_;
  std::vector<WordId>& ids_;
};

JointVocabulary with_padding_words(Vocabulary words) {
  words.add(kSentenceStart);
  words.add(kSentenceEnd);
  return JointVocabulary(std::move(words));
}

}  // namespace

Examples::Examples(const AlignedCorpus& corpus, const JointVocabulary& source,
                   const JointVocabulary& target, size_t source_radius, size_t history_length)
    : window_size_(2 * source_radius + 1), history_length_(history_length) {
  append(corpus, source, target);
}

void Examples::append(const AlignedCorpus& corpus, const JointVocabulary& source,
                      const JointVocabulary& target) {
  const size_t source_radius = window_size_ / 2;
  PaddedText source_text(corpus.source, source, source_radius, source_radius + 1, source_ids_);
  PaddedText target_text(corpus.target, target, history_length_, 1, target_ids_);
  places_.reserve(size() + corpus.target.sentences.values().size() + corpus.size());
  std::vector<Link> links;
  std::vector<uint16_t> positions;
  for (size_t pair = 0; pair < corpus.size(); ++pair) {
    const uint32_t source_start = source_text.append(pair);
    uint32_t history = target_text.append(pair);
    const Link ends = {static_cast<uint16_t>(corpus.source.sentences[pair].size()),
                       static_cast<uint16_t>(corpus.target.sentences[pair].size())};
    links.assign(corpus.links[pair].begin(), corpus.links[pair].end());
    links.push_back(ends);
    affiliate(links, ends.source + 1, ends.target + 1, positions);
    for (const uint16_t centre : positions) places_.push_back({source_start + centre, history++});
    pair_starts_.push_back(places_.size());
  }
}

void Examples::ngram(size_t example, WordId* ids) const {
  const Place place = places_[example];
  std::copy_n(&source_ids_[place.window], window_size_, ids);
  std::copy_n(&target_ids_[place.history], history_length_ + 1, ids + window_size_);
}

void write_examples(const AlignedCorpus& corpus, size_t source_radius, size_t history_length,
                    const TextSink& sink) {
  constexpr size_t kBlockBytes = 1 << 16;
  const JointVocabulary source = with_padding_words(corpus.source.vocabulary);
  const JointVocabulary target = with_padding_words(corpus.target.vocabulary);
  const Examples examples(corpus, source, target, source_radius, history_length);
  std::vector<WordId> ids(examples.ngram_size());
  std::string text;
  for (size_t example = 0; example < examples.size(); ++example) {
    examples.ngram(example, ids.data());
    for (size_t slot = 0; slot < ids.size(); ++slot) {
      text += (slot <= 2 * source_radius ? source : target).words().word(ids[slot]);
      text += slot + 1 < ids.size() ? ' ' : '\n';
    }
    if (text.size() >= kBlockBytes || example + 1 == examples.size()) {
      sink(text);
      text.clear();
    }
  }
}

}  // namespace hybrid_mt
