#include "drafts/aligned_draft.h"

namespace hybrid_mt {
namespace {

constexpr std::string_view kHole = "\xEF\xBF\xBD";
constexpr int kShortestContentWord = 4, kMostDropped = 10, kMostAdded = 20;  // Letters.
constexpr int kLeastKnownWords = 3, kKnownWordsPerExplained = 3;

// A character of three bytes, such as a Chinese one, says about as much as three letters.
int letters_of(std::string_view word) {
  if (word.starts_with('&')) return 1;
  const auto starts_two_bytes = [](unsigned char byte) { return (byte & 0xE0) == 0xC0; };
  return word.size() - std::ranges::count_if(word, starts_two_bytes) - 5 * word.ends_with("&apos;");
}

bool is_content(std::string_view word) { return letters_of(word) >= kShortestContentWord; }

int within(const std::vector<int>& running, Span span) {
  return running[span.end] - running[span.begin];
}

}  // namespace

bool may_translate(std::string_view source, std::string_view target) {
  return is_content(target) || letters_of(source) <= 2 * letters_of(target);
}

void AlignedDraft::Side::add(std::string_view word, bool is_explained) {
  all.push_back(all.back() + letters_of(word));
  unexplained.push_back(unexplained.back() +
                        (is_content(word) && !is_explained) * letters_of(word));
}

AlignedDraft::AlignedDraft(const Words& source, const Words& target, const Drafts& all,
                           TableLookup& lookup)
    : words_(target),
      pair_(source, target, lookup, all.is_foreign),
      omitted_(source.size()),
      has_content_(source.size()) {
  std::vector<bool> in_source(source.size()), in_target(target.size());
  for (const Link link : pair_.links().attested) {
    if (may_translate(source[link.source], target[link.target])) in_source[link.source] = true;
    in_target[link.target] = true;
  }
  for (const Link link : pair_.links().all) {
    if (is_content(source[link.source]) && is_content(target[link.target]))
      has_content_[link.source] = true;
  }
  for (size_t at = 0; at < target.size(); ++at) target_.add(target[at], in_target[at]);
  int known = 0, explained = 0;
  for (size_t at = 0; at < source.size(); ++at) {
    source_.add(source[at], in_source[at]);
    const bool is_known =
        !all.is_foreign && lookup.table.source_vocabulary().find(source[at]) != kNoWord;
    unknown_.push_back(unknown_.back() + (is_known ? 0 : letters_of(source[at])));
    if (is_known && is_content(source[at])) {
      ++known;
      explained += in_source[at];
    }
  }
  const Span whole{0, static_cast<uint32_t>(source.size())};
  const int lost = loss(whole, {0, static_cast<uint32_t>(target.size())}) - doubt(whole);
  is_related_ = known < kLeastKnownWords || explained * kKnownWordsPerExplained >= known;
  // Words that a phrase drops and the whole does not are only misaligned, and said elsewhere.
  most_dropped_ = all.are_short ? 0 : std::clamp(lost, kShortestContentWord, kMostDropped);
  if (all.are_short || lost > kMostDropped) find_omissions(source);
  for (const uint32_t at : all.doubted) {
    if (at < source.size()) omitted_[at] = true;
  }
}

bool AlignedDraft::is_sound(Span source, Span target) const {
  for (uint32_t at = source.begin; at < source.end; ++at) {
    if (omitted_[at]) return false;
  }
  for (uint32_t at = target.begin; at < target.end; ++at) {
    if (words_[at].find(kHole) != std::string_view::npos) return false;
  }
  const int lost = loss(source, target);
  return lost <= most_dropped_ + doubt(source) && -lost <= kMostAdded + doubt(source);
}

// Nothing can explain an unknown word, and its translation may well be longer or shorter.
int AlignedDraft::doubt(Span source) const { return within(unknown_, source) / 2; }

int AlignedDraft::loss(Span source, Span target) const {
  const int unexplained = within(source_.unexplained, source) - within(target_.unexplained, target);
  const int bound = 2 * (within(source_.all, source) - within(target_.all, target));
  return std::clamp(unexplained, std::min(bound, 0), std::max(bound, 0));
}

// A dropped clause is a run of unexplained content words. The small words among them count for
// nothing, since they find partners anywhere.
void AlignedDraft::find_omissions(const Words& source) {
  Span run;
  const auto close = [&] {
    if (within(source_.unexplained, run) > most_dropped_) {
      std::fill(omitted_.begin() + run.begin, omitted_.begin() + run.end, true);
    }
    run = {};
  };
  for (uint32_t at = 0; at < source.size(); ++at) {
    const bool is_guessed = has_content_[at] && within(unknown_, {at, at + 1}) > 0;
    if (source_.is_unexplained(at) && !is_guessed) {
      run = {run.size() ? run.begin : at, at + 1};
    } else if (is_content(source[at])) {
      close();
    }
  }
  close();
}

}  // namespace hybrid_mt
