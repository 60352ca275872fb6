#include "drafts/draft_offer.h"

#include <numeric>

#include "common/words.h"

namespace hybrid_mt {
namespace {

// Longer phrases cost time and add nothing that the reward for n-grams does not. The exceptions are
// the whole sentence and a stretch that the draft reorders, which parts might not add up to.
constexpr uint32_t kLongestPhrase = 7;

// Whether the stretch is one block of the draft, with no two halves that follow each other there.
bool is_indivisible(const AlignedPair& pair, Span span) {
  for (uint32_t cut = span.begin + 1; cut < span.end; ++cut) {
    const auto first = pair.core_of({span.begin, cut}), second = pair.core_of({cut, span.end});
    if (first && second && first->end <= second->begin) return false;
  }
  return true;
}

}  // namespace

DraftOffer::DraftOffer(const Words& sentence, const Drafts& drafts, const Constraints& constraints,
                       const PhraseTable& table, NewWords& new_words)
    : sentence_(sentence),
      reliance_(drafts.reliance),
      say_(sentence.size()),
      content_(sentence.size()) {
  Words all_words;
  for (const Draft& draft : drafts.drafts) {
    Words words;
    split_words(draft.target, words);
    const auto [shorter, longer] = std::minmax({sentence.size(), words.size()});
    if (shorter == 0 || longer > Recall::kMaxMatchLength) continue;
    all_words.insert(all_words.end(), words.begin(), words.end());
    targets_.push_back({std::move(words), draft.share});
  }
  if (targets_.empty()) return;
  TableLookup lookup(table, all_words);
  for (Recall::Target& draft : targets_) {
    const AlignedDraft aligned(sentence, draft.words, drafts, lookup);
    if (!aligned.is_related()) {
      draft.similarity = 0;
      continue;
    }
    add_phrases(aligned, draft, new_words.ids_of(draft.words));
    for (size_t at = 0; at < say_.size(); ++at) {
      say_[at] += draft.similarity * !aligned.omits(at);
      content_[at] += draft.similarity * aligned.has_content_for(at);
    }
    // Where the draft's word is not wanted and the search could still choose it, it earns nothing.
    for (const Link link : aligned.pair().links().all) {
      const auto is_corrected = [&](const PlacedTerm& own) {
        return own.term->exception_score && own.span.holds(link.source);
      };
      if (std::ranges::count(drafts.doubted, link.source) ||
          std::ranges::any_of(constraints.terms, is_corrected)) {
        draft.words[link.target] = "";
      }
    }
  }
  for (const PlacedTerm& term : constraints.terms) {
    std::fill(say_.begin() + term.span.begin, say_.begin() + term.span.end, 0);
  }
  for (auto& [key, phrases] : cells_) {
    const Words source(sentence.begin() + key.first, sentence.begin() + key.second);
    longest_ = std::max<uint32_t>(longest_, source.size());
    for (DraftedPhrase& phrase : phrases) phrase.find_entry(source, lookup);
  }
}

std::span<const DraftedPhrase> DraftOffer::phrases(Span span) const {
  const auto found = cells_.find({span.begin, span.end});
  if (found == cells_.end()) return {};
  return found->second;
}

float DraftOffer::say_in(Span span) const {
  return std::accumulate(say_.begin() + span.begin, say_.begin() + span.end, 0.0f) / span.size();
}

void DraftOffer::add_phrases(const AlignedDraft& aligned, const Recall::Target& draft,
                             const std::vector<WordId>& ids) {
  const AlignedPair& pair = aligned.pair();
  const auto offer = [&](Span from, Span to) {
    auto& phrases = cells_[{from.begin, from.end}];
    const std::vector<WordId> words(ids.begin() + to.begin, ids.begin() + to.end);
    auto phrase = std::ranges::find(phrases, words, &DraftedPhrase::target);
    if (phrase == phrases.end()) {
      phrase = phrases.emplace(phrase);
      phrase->target = words;
      phrase->links = pair.links_within(from, to);
      phrase->loss = aligned.loss(from, to);
      phrase->copied = std::ranges::count_if(phrase->links, [&](PhraseLink link) {
        return sentence_[from.begin + link.source] == draft.words[to.begin + link.target];
      });
    }
    phrase->share += draft.similarity;
  };
  for (uint32_t begin = 0; begin < sentence_.size(); ++begin) {
    const uint32_t last = std::min<uint32_t>(sentence_.size(), begin + Coverage::kReach);
    for (Span from{begin, begin + 1}; from.end <= last; ++from.end) {
      if (from.size() > kLongestPhrase && from.size() < sentence_.size() &&
          !(pair.core_of(from) && is_indivisible(pair, from))) {
        continue;
      }
      for (const Span to : pair.translations(from)) {
        if (aligned.is_sound(from, to)) offer(from, to);
      }
    }
  }
}

}  // namespace hybrid_mt
