#include <nanobind/stl/pair.h>

#include "alignment/align_corpus.h"
#include "bindings/bindings.h"

namespace hybrid_mt {

void bind_alignment(nb::module_& module) {
  module.attr("MAX_ALIGNED_LENGTH") = kMaxAlignedLength;
  module.attr("UNALIGNED") = kUnaligned;

  nb::enum_<Symmetrisation>(module, "Symmetrisation")
      .value("GROW_DIAG_FINAL_AND", Symmetrisation::kGrowDiagFinalAnd)
      .value("GROW_DIAG_FINAL", Symmetrisation::kGrowDiagFinal)
      .value("GROW_DIAG", Symmetrisation::kGrowDiag)
      .value("INTERSECTION", Symmetrisation::kIntersection)
      .value("UNION", Symmetrisation::kUnion)
      .value("FORWARD", Symmetrisation::kForward)
      .value("REVERSE", Symmetrisation::kReverse);

  nb::class_<AlignmentSummary>(module, "AlignmentSummary")
      .def_ro("aligned", &AlignmentSummary::aligned)
      .def_ro("empty", &AlignmentSummary::empty)
      .def_ro("too_long", &AlignmentSummary::too_long)
      .def_ro("links", &AlignmentSummary::links);

  module.def(
      "align_corpus",
      [](const IndexedText& source, const IndexedText& target, Symmetrisation method,
         const TextWriter& out, size_t threads, const Progress& progress) {
        return align_corpus(source, target, method, out.sink, threads, progress);
      },
      "source"_a, "target"_a, "method"_a, "out"_a, "threads"_a, "progress"_a, WithoutGil());

  module.def(
      "symmetrise",
      [](const std::vector<Position>& forward, const std::vector<Position>& reverse,
         Symmetrisation method) {
        std::vector<std::pair<Position, Position>> links;
        for (const Link link : symmetrise(forward, reverse, method)) {
          links.emplace_back(link.source, link.target);
        }
        return links;
      },
      "forward"_a, "reverse"_a, "method"_a);
}

}  // namespace hybrid_mt
