#include "nnjm/affiliation.h"

#include <algorithm>
#include <tuple>

namespace hybrid_mt {

void affiliate(std::span<const Link> links, size_t source_length, size_t target_length,
               std::vector<uint16_t>& positions) {
  positions.assign(target_length, source_length > 0 ? (source_length - 1) / 2 : 0);

  thread_local std::vector<Link> sorted;  // The decoder calls this for every phrase.
  sorted.assign(links.begin(), links.end());
  std::ranges::sort(sorted, {}, [](Link link) { return std::tuple(link.target, link.source); });
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());

  // Each linked word serves the stretch that reaches halfway to its linked neighbours.
  for (auto first = sorted.begin(); first != sorted.end();) {
    const size_t word = first->target;
    const auto last =
        std::find_if(first, sorted.end(), [&](Link link) { return link.target != word; });
    const size_t begin = first == sorted.begin() ? 0 : (first[-1].target + word + 1) / 2;
    const size_t end = last == sorted.end() ? target_length : (word + last->target + 1) / 2;
    std::fill(positions.begin() + begin, positions.begin() + end,
              first[(last - first - 1) / 2].source);
    first = last;
  }
}

}  // namespace hybrid_mt
