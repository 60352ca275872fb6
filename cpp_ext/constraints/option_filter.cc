#include "constraints/option_filter.h"

#include <algorithm>

namespace hybrid_mt {
namespace {

bool is_number(std::string_view word) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  return is_digit(word.front()) && is_digit(word.back()) &&
         word.find_first_not_of("0123456789.,") == word.npos;
}

// The caller writes an anchor out itself, so its case and separators may differ here.
bool is_same_word(const ClassedWord& source, const ClassedWord& target) {
  if (is_number(source.text) && is_number(target.text)) {
    std::vector<std::string> numbers;
    append_numbers(source.text, numbers);
    append_numbers(target.text, numbers);
    return numbers.size() == 2 && numbers[0] == numbers[1];
  }
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; };
  return std::ranges::equal(source.text, target.text, {}, lower, lower);
}

}  // namespace

OptionFilter::OptionFilter(const Sentence& sentence, const Fidelity* fidelity,
                           const Constraints& constraints)
    : sentence_(sentence),
      fidelity_(fidelity),
      constraints_(constraints),
      anchor_of_(sentence.words.size()) {
  if (!fidelity) return;
  source_ = fidelity->source_words(sentence.words);
  for (uint32_t at = 0; at < source_.size(); ++at) {
    // A term's translation holds all of its own negation.
    const auto holds = [&](const PlacedTerm& term) { return term.span.holds(at); };
    is_negative_ |= (source_[at].word_class & (kNegator | kNegative | kCompanion)) != 0 &&
                    std::ranges::none_of(constraints.terms, holds);
  }
  for (const Span anchor : constraints.anchors) {
    std::fill(anchor_of_.begin() + anchor.begin, anchor_of_.begin() + anchor.end, anchor);
    longest_anchor_ = std::max(longest_anchor_, anchor.size());
  }
}

bool OptionFilter::cuts_anchor(Span span) const {
  return (is_anchored(span.begin) && anchor_of_[span.begin].begin < span.begin) ||
         anchor_of_[span.end - 1].end > span.end;
}

bool OptionFilter::is_faithful(Span span, const PhraseEntry& entry) {
  if (!fidelity_) return true;
  fidelity_->target_words(sentence_, entry.target, target_);
  return hybrid_mt::is_faithful(std::span(source_).subspan(span.begin, span.size()), target_);
}

bool OptionFilter::fits(Span span, const PhraseEntry& entry) {
  if (!fidelity_) return true;
  if (!find_origins(span, entry)) return false;
  const auto is_companion = [](const ClassedWord& word) { return word.word_class & kCompanion; };
  if (!is_negative_ && std::ranges::any_of(target_, is_companion)) return false;
  return keeps_quotes(span) && keeps_ties() &&
         std::ranges::all_of(constraints_.zones,
                             [&](const Zone& zone) { return keeps_zone(zone, span); });
}

bool OptionFilter::keeps_clauses(Span span, const PhraseEntry& entry) const {
  const std::vector<Tie>& ties = constraints_.ties;
  if (!fidelity_ || ties.empty()) return true;
  std::vector<ClassedWord> target;
  fidelity_->target_words(sentence_, entry.target, target);
  // The negators of both sides are paired in their order, since the links may have missed them.
  uint32_t next = 0;
  for (uint32_t at = span.begin; at < span.end; ++at) {
    if (!(source_[at].word_class & kNegator) || !(ties[at] & kClauseOrder)) continue;
    while (next < target.size() && !(target[next].word_class & kNegator)) ++next;
    if (next == target.size()) break;
    for (const PhraseLink link : entry.links) {
      const uint32_t edge = span.begin + link.source;
      const bool is_edge = (ties[edge] & kClauseOrder) && !(source_[edge].word_class & kNegator);
      if (is_edge && link.target != next && (edge < at) != (link.target < next)) return false;
    }
    ++next;
  }
  return true;
}

std::span<const int> OptionFilter::origins(Span span, const PhraseEntry& entry) {
  if (!fidelity_) return {};
  find_origins(span, entry);
  return origins_;
}

// False if an anchor is missing.
bool OptionFilter::find_origins(Span span, const PhraseEntry& entry) {
  fidelity_->target_words(sentence_, entry.target, target_);
  origins_.assign(target_.size(), kNoOrigin);
  claimed_.assign(target_.size(), false);
  for (const PhraseLink link : entry.links) {
    // Of several links, that to the longest word wins: the noun's, and not the article's.
    int& origin = origins_[link.target];
    const uint32_t position = span.begin + link.source;
    if (origin == kNoOrigin || source_[position].text.size() > source_[origin].text.size()) {
      origin = position;
    }
  }
  if (entry.links.empty() && span.size() == 1) std::ranges::fill(origins_, span.begin);
  for (uint32_t at = span.begin; at < span.end; at = std::max(at + 1, anchor_of_[at].end)) {
    if (is_anchored(at) && !find_anchor(anchor_of_[at])) return false;
  }
  for (size_t at = 0; at < origins_.size(); ++at) {
    if (!claimed_[at] && origins_[at] != kNoOrigin && is_anchored(origins_[at])) {
      origins_[at] = kNoOrigin;
    }
  }
  return true;
}

// Claims the first run of target words that spells it. Any quotation mark spells any other.
bool OptionFilter::find_anchor(Span anchor) {
  const auto spells = [&](uint32_t position, size_t at) {
    const WordClass own = target_[at].word_class;
    const bool is_quote = (own & kQuote) || ((own & kApostrophe) && origins_[at] == int(position));
    const bool wants_quote = source_[position].word_class & (kQuote | kApostrophe);
    return !claimed_[at] &&
           ((wants_quote && is_quote) || is_same_word(source_[position], target_[at]));
  };
  for (size_t start = 0; start + anchor.size() <= target_.size(); ++start) {
    uint32_t length = 0;
    while (length < anchor.size() && spells(anchor.begin + length, start + length)) ++length;
    if (length < anchor.size()) continue;
    for (uint32_t i = 0; i < length; ++i) {
      origins_[start + i] = anchor.begin + i;
      claimed_[start + i] = true;
    }
    return true;
  }
  return false;
}

// A phrase may quote a name of its own accord, if it has no other quotes and closes them.
bool OptionFilter::keeps_quotes(Span span) const {
  int added = 0;
  bool is_inside_out = false;
  for (size_t at = 0; at < target_.size(); ++at) {
    if (claimed_[at] || !(target_[at].word_class & kQuote)) continue;
    // As in: » or «. With straight marks, only the place at the phrase's edge gives that away.
    is_inside_out |= added++ == 0 && ((target_[at].word_class & kOnlyCloses) ||
                                      (at == 0 && target_.back().text == target_[0].text));
  }
  bool has_quotes = false;
  for (uint32_t at = span.begin; at < span.end; ++at) {
    const WordClass own = source_[at].word_class;
    has_quotes |= (own & kQuote) || (is_anchored(at) && (own & kApostrophe));
    added -= !is_anchored(at) && (own & kQuote);
  }
  return added == 0 || (!has_quotes && added == 2 && !is_inside_out);
}

bool OptionFilter::keeps_ties() const {
  const std::vector<Tie>& ties = constraints_.ties;
  for (size_t later = 1; later < origins_.size() && !ties.empty(); ++later) {
    for (size_t earlier = 0; earlier < later && origins_[later] != kNoOrigin; ++earlier) {
      if (origins_[earlier] <= origins_[later]) continue;
      const Tie one = ties[origins_[earlier]], other = ties[origins_[later]];
      // Numbers may change places within a phrase that was seen so, as in a date.
      if (((one | other) & kWall) || (one & other & kInTurn)) return false;
    }
  }
  return true;
}

bool OptionFilter::keeps_zone(const Zone& zone, Span span) const {
  if (!zone.span.overlaps(span)) return true;
  // The target must read: outside, inside, outside. Words with no origin may go either way.
  int first = kNoOrigin, last = kNoOrigin;
  bool outside_before = false, outside_after = false;
  for (const int origin : origins_) {
    if (origin == kNoOrigin) continue;
    if (!zone.span.holds(origin)) {
      (first == kNoOrigin ? outside_before : outside_after) = true;
    } else if (outside_after) {
      return false;
    } else {
      last = origin;
      if (first == kNoOrigin) first = origin;
    }
  }
  const bool opens = span.begin <= zone.span.begin, closes = span.end >= zone.span.end;
  if (first == kNoOrigin || (outside_before && !opens) || (outside_after && !closes)) return false;
  return !zone.is_marked ||
         ((!opens || first == int(zone.span.begin)) && (!closes || last == int(zone.span.end) - 1));
}

}  // namespace hybrid_mt
