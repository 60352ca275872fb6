#include "lm/store_estimate.h"

#include <bit>

#include "common/words.h"
#include "common/workers.h"
#include "lm/automaton.h"

namespace hybrid_mt {
namespace {

using namespace automaton;

constexpr size_t kChunk = 1 << 14;
constexpr size_t kLookAhead = 16;
constexpr size_t kSlotsPerPart = 1 << 18;

// One bit for each node says which slots are taken. The nodes themselves wait in spools, one for
// each part of the table. Nothing is pruned, so a node's suffix is listed, and needs no lookup.
class Placer {
 public:
  explicit Placer(const KneserNeyEstimate& estimate)
      : estimate_(estimate),
        sentence_end_(estimate.vocabulary.find(kSentenceEnd)),
        table_{{}, unigram(estimate.vocabulary.size()), home_slots_for(estimate.counts())},
        size_(table_.first_home_slot + table_.home_slots + 1),
        taken_(size_ / 64 + 2),
        parts_(spools<Placed>(estimate.pages, batch_count(size_, kSlotsPerPart))) {}

  void add_level(size_t level, const Progress& progress) {
    const Spool<EstimatedNgram>& spool = estimate_.levels[level];
    const LargeVector<uint32_t> followers = followers_of(level);
    LargeVector<State> places(followers.size());
    std::vector<float> backoffs(kChunk);
    for (size_t begin = 0; begin < spool.size(); begin += kChunk) {
      const auto ngrams = spool.read(begin, std::min(begin + kChunk, spool.size()));
      if (!places.empty())
        estimate_.backoffs[level].read(begin, std::span(backoffs).first(ngrams.size()));
      for (size_t i = 0; i < ngrams.size(); ++i) {
        const EstimatedNgram& ngram = ngrams[i];
        Placed placed{unigram(ngram.word),
                      {kEmpty, ngram.word, ngram.probability, backoffs[i], kEmpty, 0}};
        if (level > 0) {
          const EstimatedNgram& coming = ngrams[std::min(i + kLookAhead, ngrams.size() - 1)];
          __builtin_prefetch(&places_[coming.suffix]);
          __builtin_prefetch(&taken_[table_.home_slot(places_[coming.context], coming.word) / 64]);
          placed.node.context = places_[ngram.context];
          // Only n-grams that end a sentence have no followers, and so are no states.
          if (ngram.word != sentence_end_) placed.node.suffix = places_[ngram.suffix];
          placed.slot = take_slot(table_.home_slot(placed.node.context, ngram.word));
        }
        if (!places.empty()) {
          placed.node.followers = followers[begin + i];
          places[begin + i] = placed.slot;
        }
        parts_[placed.slot / kSlotsPerPart].push(placed);
      }
      if (progress) progress(1.0 * begin / spool.size());
    }
    places_ = std::move(places);
  }

  void write(const std::string& path, const Progress& progress) {
    const uint32_t order = estimate_.levels.size();
    const State start = order > 1 ? unigram(estimate_.vocabulary.find(kSentenceStart)) : kEmpty;
    const Settings settings[] = {{order, start, static_cast<uint32_t>(table_.home_slots)}};
    BinaryWriter writer(kFormat);
    writer.add("settings", settings);
    estimate_.vocabulary.save(writer, "words");
    writer.add_stream("nodes", size_ * sizeof(Node), [&](const BinaryWriter::Sink& sink) {
      LargeVector<Node> nodes;
      for (size_t part = 0; part < parts_.size(); ++part) {
        nodes.assign(std::min(kSlotsPerPart, size_ - part * kSlotsPerPart), {});
        parts_[part].for_each_stretch([&](std::span<const Placed> stretch) {
          for (const Placed& placed : stretch) nodes[placed.slot % kSlotsPerPart] = placed.node;
        });
        sink(std::as_bytes(std::span(nodes)));
        if (progress) progress((part + 1.0) / parts_.size());
      }
    });
    writer.write(path);
  }

 private:
  struct Placed {
    State slot;
    Node node;
  };

  // Empty for the last level.
  LargeVector<uint32_t> followers_of(size_t level) const {
    if (level + 1 == estimate_.levels.size()) return {};
    LargeVector<uint32_t> followers(estimate_.levels[level].size());
    estimate_.levels[level + 1].for_each_stretch([&](std::span<const EstimatedNgram> longer) {
      for (const EstimatedNgram& ngram : longer)
        followers[ngram.context] |= follower_bit(ngram.word);
    });
    return followers;
  }

  State take_slot(size_t slot) {
    for (size_t skipped; (skipped = std::countr_one(taken_[slot / 64] >> slot % 64)) > 0;) {
      slot += skipped;
    }
    taken_[slot / 64] |= uint64_t{1} << slot % 64;
    if (slot + 1 == size_) {  // The table ends with a free slot.
      taken_.resize(++size_ / 64 + 2);
      if (size_ > parts_.size() * kSlotsPerPart) parts_.emplace_back(estimate_.pages);
    }
    return slot;
  }

  const KneserNeyEstimate& estimate_;
  WordId sentence_end_;
  Table table_;  // Only for its hash.
  size_t size_;
  LargeVector<uint64_t> taken_;
  std::vector<Spool<Placed>> parts_;
  LargeVector<State> places_;  // Of the n-grams of the level added last.
};

}  // namespace

void store_estimate(const KneserNeyEstimate& estimate, const std::string& path,
                    const Progress& progress) {
  Placer placer(estimate);
  const double steps = estimate.levels.size() + 2;
  for (size_t level = 0; level < estimate.levels.size(); ++level) {
    placer.add_level(level, part_of(progress, level / steps, (level + 1) / steps));
  }
  placer.write(path, part_of(progress, 1 - 2 / steps, 1));
}

}  // namespace hybrid_mt
