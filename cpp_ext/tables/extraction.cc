#include "tables/extraction.h"

#include <numeric>

namespace hybrid_mt {
namespace {

// Positions from `first` to `last`, both included. It starts empty.
struct Range {
  ptrdiff_t first = PTRDIFF_MAX;
  ptrdiff_t last = -1;

  bool empty() const { return last < first; }
  ptrdiff_t size() const { return last - first + 1; }
  void include(ptrdiff_t position) {
    first = std::min(first, position);
    last = std::max(last, position);
  }
};

class Extractor {
 public:
  Extractor(const AlignedCorpus& corpus, const ExtractionOptions& options,
            std::vector<Occurrence>& occurrences, RowPool<PhraseLink>& pool)
      : corpus_(corpus),
        options_(options),
        limit_(options.max_phrase_length),
        occurrences_(occurrences),
        pool_(pool) {}

  void extract(size_t pair) {
    load(pair);
    for (ptrdiff_t first = 0; first < std::ssize(target_); ++first) {
      Range source;
      const ptrdiff_t end = std::min(first + limit_, std::ssize(target_));
      for (Range target{first, first}; target.last < end; ++target.last) {
        for (const Link link : links_of({target.last, target.last})) source.include(link.source);
        if (source.empty()) continue;
        if (source.size() > limit_) break;
        if (links_stay_within(source, target)) add_with_unaligned_edges(source, target);
      }
    }
  }

 private:
  void load(size_t pair) {
    pair_ = pair;
    source_ = corpus_.source.sentences[pair];
    target_ = corpus_.target.sentences[pair];
    links_.assign(corpus_.links[pair].begin(), corpus_.links[pair].end());
    std::ranges::sort(links_, {}, [](Link link) { return std::pair(link.target, link.source); });
    link_starts_.assign(target_.size() + 1, 0);
    targets_of_.assign(source_.size(), {});
    for (const Link link : links_) {
      ++link_starts_[link.target + 1];
      targets_of_[link.source].include(link.target);
    }
    std::partial_sum(link_starts_.begin(), link_starts_.end(), link_starts_.begin());
  }

  std::span<const Link> links_of(Range target) const {
    return {links_.data() + link_starts_[target.first],
            links_.data() + link_starts_[target.last + 1]};
  }

  bool links_stay_within(Range source, Range target) const {
    for (ptrdiff_t position = source.first; position <= source.last; ++position) {
      const Range linked = targets_of_[position];
      if (linked.first < target.first || linked.last > target.last) return false;
    }
    return true;
  }

  void add_with_unaligned_edges(Range core, Range target) {
    const auto unaligned = [&](ptrdiff_t position) {
      return position >= 0 && position < std::ssize(source_) && targets_of_[position].empty();
    };
    for (Range start = core; start.size() <= limit_; --start.first) {
      for (Range source = start; source.size() <= limit_; ++source.last) {
        if (conserves(source, target)) add(source, target);
        if (!unaligned(source.last + 1)) break;
      }
      if (!unaligned(start.first - 1)) break;
    }
  }

  bool conserves(Range source, Range target) {
    const auto collect = [](std::span<const WordId> phrase, const std::vector<uint32_t>& conserved,
                            std::vector<uint32_t>& keys) {
      keys.clear();
      if (conserved.empty()) return;
      for (const WordId word : phrase) {
        if (conserved[word]) keys.push_back(conserved[word]);
      }
    };
    collect(source_.subspan(source.first, source.size()), options_.conserved_source, source_keys_);
    collect(target_.subspan(target.first, target.size()), options_.conserved_target, target_keys_);
    return source_keys_ == target_keys_;
  }

  void add(Range source, Range target) {
    phrase_links_.clear();
    for (const Link link : links_of(target)) {
      phrase_links_.push_back({static_cast<uint8_t>(link.source - source.first),
                               static_cast<uint8_t>(link.target - target.first)});
    }
    occurrences_.push_back({table_index(corpus_.source.sentences.start(pair_) + source.first),
                            table_index(corpus_.target.sentences.start(pair_) + target.first),
                            pool_.add(phrase_links_), static_cast<uint8_t>(source.size()),
                            static_cast<uint8_t>(target.size()),
                            orientation(target.first - 1, source.first - 1, source.last + 1),
                            orientation(target.last + 1, source.last + 1, source.first - 1), 0});
  }

  // Word-based: which of the pair's two corners the neighbouring target word is linked to.
  Orientation orientation(ptrdiff_t target, ptrdiff_t monotone, ptrdiff_t swap) const {
    const bool is_monotone = linked(monotone, target);
    if (is_monotone == linked(swap, target)) return kDiscontinuous;
    return is_monotone ? kMonotone : kSwap;
  }

  // The starts of the two sentences count as linked, and so do their ends.
  bool linked(ptrdiff_t source, ptrdiff_t target) const {
    if (target < 0) return source < 0;
    if (target == std::ssize(target_)) return source == std::ssize(source_);
    return std::ranges::any_of(links_of({target, target}),
                               [&](Link link) { return link.source == source; });
  }

  const AlignedCorpus& corpus_;
  const ExtractionOptions& options_;
  ptrdiff_t limit_;
  std::vector<Occurrence>& occurrences_;
  RowPool<PhraseLink>& pool_;

  size_t pair_ = 0;
  std::span<const WordId> source_;
  std::span<const WordId> target_;
  std::vector<Link> links_;          // By target position, then source.
  std::vector<size_t> link_starts_;  // Of each target position.
  std::vector<Range> targets_of_;    // What each source position is linked to.

  std::vector<PhraseLink> phrase_links_;
  std::vector<uint32_t> source_keys_;
  std::vector<uint32_t> target_keys_;
};

}  // namespace

void extract_pairs(const AlignedCorpus& corpus, const ExtractionOptions& options,
                   RowPool<PhraseLink>& links, const Workers& workers,
                   const std::function<void(std::span<const Occurrence>)>& take) {
  if (options.max_phrase_length < 1 || options.max_phrase_length > kMaxPhraseLength) {
    throw std::invalid_argument("the maximum phrase length is out of range");
  }
  const auto fits = [](const std::vector<uint32_t>& keys, const IndexedText& text) {
    return keys.empty() || keys.size() == text.vocabulary.size();
  };
  if (!fits(options.conserved_source, corpus.source) ||
      !fits(options.conserved_target, corpus.target)) {
    throw std::invalid_argument("there must be one conserved key for each word");
  }
  struct Extracted {
    std::vector<Occurrence> occurrences;
    RowPool<PhraseLink> links;
  };
  make_in_order(
      batch_count(corpus.size(), kSentencesPerBatch), workers,
      [&](size_t batch) {
        Extracted extracted;
        Extractor extractor(corpus, options, extracted.occurrences, extracted.links);
        const size_t end = std::min(corpus.size(), (batch + 1) * kSentencesPerBatch);
        for (size_t pair = batch * kSentencesPerBatch; pair < end; ++pair) extractor.extract(pair);
        return extracted;
      },
      [&](Extracted& extracted) {
        const std::vector<uint32_t> ids = links.add_all(extracted.links);
        for (Occurrence& found : extracted.occurrences) found.links = ids[found.links];
        take(extracted.occurrences);
      });
}

}  // namespace hybrid_mt
