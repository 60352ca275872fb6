#include "memory/aligned_pair.h"

#include "text/protected.h"

namespace hybrid_mt {
namespace {

constexpr uint32_t kMostUnlinkedAtEdge = 2;

Words protected_in(const Words& words, Span span) {
  Words found;
  std::copy_if(words.begin() + span.begin, words.begin() + span.end, std::back_inserter(found),
               text::is_protected);
  return found;
}

}  // namespace

AlignedPair::AlignedPair(const Words& source, const Words& target, TableLookup& lookup,
                         bool is_foreign)
    : source_(source),
      target_(target),
      links_(align_pair(source, target, lookup, is_foreign)),
      linked_(target.size()) {
  for (const Link link : links_.all) linked_[link.target] = true;
}

std::optional<Span> AlignedPair::core_of(Span source) const {
  Span core{UINT32_MAX, 0};
  for (const Link link : links_.all) {
    if (source.holds(link.source))
      core = {std::min<uint32_t>(core.begin, link.target), link.target + 1u};
  }
  const auto leaves = [&](Link link) {
    return core.holds(link.target) && !source.holds(link.source);
  };
  if (core.end == 0 || std::ranges::any_of(links_.all, leaves)) return {};
  return core;
}

std::vector<Span> AlignedPair::translations(Span source) const {
  const auto found = core_of(source);
  if (!found) return {};
  const Span core = *found;
  Span widest = core;
  while (widest.begin > 0 && core.begin - widest.begin < kMostUnlinkedAtEdge &&
         !linked_[widest.begin - 1]) {
    --widest.begin;
  }
  while (widest.end < target_.size() && widest.end - core.end < kMostUnlinkedAtEdge &&
         !linked_[widest.end]) {
    ++widest.end;
  }
  const Words conserved = protected_in(source_, source);
  std::vector<Span> spans;
  for (uint32_t begin = widest.begin; begin <= core.begin; ++begin) {
    for (uint32_t end = core.end; end <= widest.end; ++end) {
      if (protected_in(target_, {begin, end}) == conserved) spans.push_back({begin, end});
    }
  }
  return spans;
}

std::vector<PhraseLink> AlignedPair::links_within(Span source, Span target) const {
  std::vector<PhraseLink> links;
  for (const Link link : links_.all) {
    if (!source.holds(link.source)) continue;
    links.push_back({static_cast<uint8_t>(link.source - source.begin),
                     static_cast<uint8_t>(link.target - target.begin)});
  }
  return links;
}

}  // namespace hybrid_mt
