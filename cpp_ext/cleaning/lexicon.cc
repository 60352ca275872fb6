#include "cleaning/lexicon.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "alignment/fast_align.h"

namespace hybrid_mt::cleaning {
namespace {

constexpr size_t kPasses = 4;
constexpr size_t kLongestAligned = 60;
constexpr size_t kLongestJudged = 1000;
constexpr size_t kMostTranslations = 12;
constexpr float kLeastShare = 0.01f;
// Every word is taken to have been seen so often more, mostly with no translation that we know.
constexpr float kPriorCount = 1.5f;
constexpr float kCognateShare = 0.25f;
constexpr float kNumberShare = 0.9f;
constexpr float kLeastMiss = 0.04f;
constexpr float kLeastFrequency = 1e-4f;
constexpr float kRareCount = 3;

// How much likelier a translation is at this distance, as a share of the line, than a random word.
float nearness(float distance, float length) {
  const float spread = 0.15f + 1.5f / length;
  const float scaled = distance / spread;
  return 0.25f + 0.5f / (std::min(spread, 0.5f) * (1 + scaled * scaled) * (1 + scaled * scaled));
}

}  // namespace

// One line, with the places of its words by id and by sound.
class Lexicon::Reading {
 public:
  explicit Reading(const Side& side) : side(side), first_by_id_(side.ids.size()) {}

  void read(std::span<const Word> line) {
    for (size_t at = 0; at < ids.size(); ++at) first_by_id_[ids[at]] = 0;
    first_by_sound_.fill(0);
    words = line.first(std::min(line.size(), kLongestJudged));
    ids.resize(words.size());
    for (size_t at = words.size(); at-- > 0;) {
      ids[at] = side.ids.find(words[at].stem);
      next_by_id_[at] = std::exchange(first_by_id_[ids[at]], at + 1);
      next_by_sound_[at] = std::exchange(first_by_sound_[bucket(words[at])], at + 1);
    }
  }

  // Each gives the place that is nearest to `place`, or -1.
  int find_id(uint32_t id, float place) const {
    return nearest(first_by_id_[id], next_by_id_, place, [](size_t) { return true; });
  }
  int find_cognate(const Word& word, float place) const {
    return nearest(first_by_sound_[bucket(word)], next_by_sound_, place,
                   [&](size_t at) { return words[at].sound == word.sound; });
  }
  bool holds(const Word& word) const {
    return nearest(first_by_sound_[bucket(word)], next_by_sound_, 0,
                   [&](size_t at) { return words[at].whole == word.whole; }) >= 0;
  }

  // That a random line of this length has the word at this place.
  float chance(int at) const {
    const float frequency = std::max(side.entries[ids[at]].count / side.words, kLeastFrequency);
    const float expected = frequency * words.size();
    return expected / (1 + expected);
  }

  const Side& side;
  std::span<const Word> words;
  std::vector<uint32_t> ids;

 private:
  using Chain = std::array<uint16_t, kLongestJudged>;  // Places from 1, so that 0 ends it.

  static size_t bucket(const Word& word) { return word.sound >> 25; }

  template <class Fits>
  static int nearest(uint16_t first, const Chain& next, float place, Fits fits) {
    int best = -1;
    for (int at = first - 1; at >= 0; at = next[at] - 1) {
      if (fits(at) && (best < 0 || std::abs(at - place) < std::abs(best - place))) best = at;
    }
    return best;
  }

  std::vector<uint16_t> first_by_id_;
  std::array<uint16_t, 128> first_by_sound_{};
  Chain next_by_id_{}, next_by_sound_{};
};

Lexicon::Lexicon(const WordLines& source, const WordLines& target, size_t threads) {
  const std::array lines = {&source, &target};
  const std::array texts = {sides_[0].indexed(source), sides_[1].indexed(target)};
  std::vector<uint32_t> pairs;
  for (size_t row = 0; row < source.size(); ++row) {
    const auto [shorter, longer] = std::minmax({source[row].size(), target[row].size()});
    if (shorter > 0 && longer <= kLongestAligned) pairs.push_back(row);
  }
  const std::array links = {fast_align(texts[1], texts[0], pairs, threads, {}, kPasses),
                            fast_align(texts[0], texts[1], pairs, threads, {}, kPasses)};
  for (const size_t own : {0, 1}) {
    const auto &ours = texts[own].sentences, &theirs = texts[1 - own].sentences;
    Side& side = sides_[own];
    std::vector<uint64_t> agreed;
    for (const uint32_t pair : pairs) {
      const auto words = (*lines[own])[pair], others = (*lines[1 - own])[pair];
      for (size_t at = 0; at < words.size(); ++at) {
        // A word counts once in a pair, so that one subtraction can take the pair out again.
        if (std::ranges::count(ours[pair].first(at), ours[pair][at])) continue;
        Entry& entry = side.entries[ours[pair][at]];
        ++entry.count;
        ++side.words;
        entry.copied += std::ranges::count(others, words[at].whole, &Word::whole) > 0;
        const Position there = links[own][ours.start(pair) + at];
        if (there == kUnaligned) continue;
        // A neighbour will do, since one word may translate several.
        const Position back = links[1 - own][theirs.start(pair) + there];
        if (back != kUnaligned && std::abs(back - static_cast<int>(at)) <= 1) {
          agreed.push_back(uint64_t{ours[pair][at]} << 32 | theirs[pair][there]);
        }
      }
    }
    side.list(std::move(agreed));
  }
}

IndexedText Lexicon::Side::indexed(const WordLines& lines) {
  IndexedText text;
  for (size_t row = 0; row < lines.size(); ++row) {
    for (const Word& word : lines[row]) text.sentences.push(ids.add(word.stem));
    text.sentences.end_row();
  }
  // The aligner reads only the vocabulary's size.
  while (text.vocabulary.size() < ids.size())
    text.vocabulary.add(std::to_string(text.vocabulary.size()));
  entries.resize(ids.size());
  return text;
}

void Lexicon::Side::list(std::vector<uint64_t> links) {
  std::ranges::sort(links);
  for (auto next = links.begin(); next != links.end();) {
    const uint32_t id = *next >> 32;
    Entry& entry = entries[id];
    entry.begin = translations.size();
    while (next != links.end() && *next >> 32 == id) {
      const auto end = std::find_if(next, links.end(), [&](uint64_t own) { return own != *next; });
      const float count = end - next;
      if (count >= kLeastShare * entry.count) {
        translations.push_back({static_cast<uint32_t>(*next), count});
      }
      next = end;
    }
    std::stable_sort(translations.begin() + entry.begin, translations.end(),
                     [](const auto& one, const auto& other) { return one.links > other.links; });
    entry.end = std::min(translations.size(), entry.begin + kMostTranslations);
    translations.resize(entry.end);
    for (size_t i = entry.begin; i < entry.end; ++i) entry.listed += translations[i].links;
  }
}

std::vector<Evidence> Lexicon::evidence(const WordLines& source, const WordLines& target,
                                        std::span<const uint8_t> is_seen) const {
  std::vector<Evidence> found;
  found.reserve(2 * source.size());
  Reading first(sides_[0]), second(sides_[1]);
  for (size_t row = 0; row < source.size(); ++row) {
    first.read(source[row]);
    second.read(target[row]);
    found.push_back(weigh(first, second, is_seen[row]));
    found.push_back(weigh(second, first, is_seen[row]));
  }
  return found;
}

Evidence Lexicon::weigh(const Reading& own, const Reading& other, float seen) const {
  Evidence sum{};
  sum.words = own.words.size();
  const float length = std::max<size_t>(other.words.size(), 1);
  float last_offset = 0, last_weight = 0;
  for (size_t at = 0; at < own.words.size(); ++at) {
    const Word& word = own.words[at];
    const Entry& entry = own.side.entries[own.ids[at]];
    const float place = (at + 0.5f) / sum.words * length - 0.5f;
    const float count = std::max(entry.count - seen, 0.f), total = count + kPriorCount;
    float ratio = 0, best = 0, offset = 0;
    const auto consider = [&](int there, float share) {
      if (there < 0 || share <= 0) return;
      const float distance = (there - place) / length;
      const float part = share * nearness(std::abs(distance), length) / other.chance(there);
      ratio += part;
      if (part > best) best = part, offset = distance;
    };
    const int cognate = other.find_cognate(word, place);
    float reliability = kNumberShare;
    if (word.is_number) {
      consider(cognate, kNumberShare);
      ++(cognate < 0 ? sum.numbers_lost : sum.numbers_found);
    } else {
      const float cognate_share = kPriorCount * kCognateShare / total;
      consider(cognate, cognate_share);
      for (size_t i = entry.begin; i < entry.end; ++i) {
        const Translation& translation = own.side.translations[i];
        consider(other.find_id(translation.id, place), (translation.links - seen) / total);
      }
      reliability = std::max(entry.listed - seen, 0.f) / total + cognate_share;
      sum.strangers += count < kRareCount && ratio == 0;
      if (cognate >= 0 && other.holds(word)) {
        ++sum.copies;
        sum.odd_copying += std::log((count + 1) / (std::max(entry.copied - seen, 0.f) + 0.5f));
      }
    }
    const float evidence = std::log(ratio + std::max(1 - reliability, kLeastMiss));
    sum.in_favour += std::max(evidence, 0.f);
    sum.against += std::max(-evidence, 0.f);
    sum.expected += reliability;
    sum.found += ratio > 0 ? reliability : 0;
    sum.worst_end = std::max(sum.worst_end - evidence, 0.f);
    sum.worst_stretch = std::max(sum.worst_stretch, sum.worst_end);
    if (evidence > 1) {
      sum.displacement += evidence * std::abs(offset);
      sum.jumps += std::min(evidence, last_weight) * std::abs(offset - last_offset);
      last_offset = offset, last_weight = evidence;
    }
  }
  return sum;
}

}  // namespace hybrid_mt::cleaning
