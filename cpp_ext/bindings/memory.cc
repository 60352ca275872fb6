#include <nanobind/stl/pair.h>

#include "bindings/bindings.h"
#include "memory/pair_alignment.h"
#include "memory/recall.h"
#include "memory/similarity.h"

namespace hybrid_mt {

void bind_memory(nb::module_& module) {
  module.def("similarities", similarities, "reference"_a, "texts"_a);

  nb::class_<MemoryMatch>(module, "MemoryMatch")
      .def(nb::init<std::string, std::string, float, std::vector<std::string>>(), "source"_a,
           "target"_a, "similarity"_a, "barred"_a)
      .def_ro("barred", &MemoryMatch::barred);

  module.def(
      "align_pair",
      [](const PhraseTable& table, const Words& source, const Words& target) {
        TableLookup lookup(table, target);
        std::vector<std::pair<int, int>> links;
        const PairAlignment alignment = align_pair(source, target, lookup);
        for (const Link link : alignment.all) links.emplace_back(link.source, link.target);
        return links;
      },
      "table"_a, "source"_a, "target"_a);
}

}  // namespace hybrid_mt
