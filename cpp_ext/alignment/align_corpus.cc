#include "alignment/align_corpus.h"

#include <algorithm>
#include <atomic>

#include "alignment/fast_align.h"
#include "common/error.h"

namespace hybrid_mt {
namespace {

constexpr size_t kPairsPerTask = 1024;

std::span<const Position> of_sentence(const std::vector<Position>& links, const IndexedText& text,
                                      size_t sentence) {
  return std::span(links).subspan(text.sentences.start(sentence), text.sentences[sentence].size());
}

void append_line(std::string& text, const std::vector<Link>& links) {
  for (const Link& link : links) {
    if (&link != links.data()) text += ' ';
    text.append(std::to_string(link.source)).append("-").append(std::to_string(link.target));
  }
  text += '\n';
}

}  // namespace

AlignmentSummary align_corpus(const IndexedText& source, const IndexedText& target,
                              Symmetrisation method, const TextSink& sink, size_t threads,
                              const Progress& progress) {
  const size_t size = source.sentences.size();
  require_same_length(source.name, size, target.name, target.sentences.size());
  if (size > UINT32_MAX) throw InputError(source.name + ": more than 2^32 lines");
  AlignmentSummary summary;
  std::vector<uint32_t> pairs;
  for (size_t pair = 0; pair < size; ++pair) {
    const auto [shorter, longer] =
        std::minmax({source.sentences[pair].size(), target.sentences[pair].size()});
    if (shorter == 0) {
      ++summary.empty;
    } else if (longer > kMaxAlignedLength) {
      ++summary.too_long;
    } else {
      pairs.push_back(pair);
    }
  }
  summary.aligned = pairs.size();

  const auto forward = fast_align(source, target, pairs, threads, part_of(progress, 0, 0.47));
  const auto reverse = fast_align(target, source, pairs, threads, part_of(progress, 0.47, 0.94));

  std::atomic<size_t> link_count = 0;
  const auto lines_from = [&](size_t first) {
    std::string text;
    size_t count = 0;
    for (size_t pair = first; pair < std::min(size, first + kPairsPerTask); ++pair) {
      std::vector<Link> links;
      if (std::ranges::binary_search(pairs, pair)) {
        links = symmetrise(of_sentence(forward, target, pair), of_sentence(reverse, source, pair),
                           method);
      }
      append_line(text, links);
      count += links.size();
    }
    link_count += count;
    return text;
  };
  const Progress writing = part_of(progress, 0.94, 1);
  std::vector<std::string> texts(8 * threads);
  for (size_t begin = 0; begin < size; begin += texts.size() * kPairsPerTask) {
    writing(1.0 * begin / size);
    const size_t tasks = std::min(texts.size(), (size - begin - 1) / kPairsPerTask + 1);
    parallel_for(tasks, threads,
                 [&](size_t task) { texts[task] = lines_from(begin + task * kPairsPerTask); });
    for (size_t task = 0; task < tasks; ++task) sink(texts[task]);
  }
  summary.links = link_count;
  return summary;
}

}  // namespace hybrid_mt
