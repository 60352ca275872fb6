#include "constraints/constraints.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "bindings/bindings.h"
#include "constraints/fidelity.h"
#include "constraints/markup_order.h"

namespace hybrid_mt {
namespace {

using Anchors = std::vector<std::pair<uint32_t, uint32_t>>;
using Zones = std::vector<std::tuple<uint32_t, uint32_t, bool>>;
using Terms = std::vector<std::tuple<uint32_t, uint32_t, std::shared_ptr<Term>>>;

void make_constraints(Constraints* self, const Anchors& anchors, const Zones& zones,
                      std::vector<Tie> ties, const Terms& terms,
                      const std::vector<std::string>& banned) {
  new (self) Constraints{{}, {}, std::move(ties), {}, Wordings(banned)};
  for (const auto& [begin, end, term] : terms) self->terms.push_back({{begin, end}, term});
  for (const auto& [begin, end] : anchors) self->anchors.push_back({begin, end});
  for (const auto& [begin, end, is_marked] : zones)
    self->zones.push_back({{begin, end}, is_marked});
}

Polarity polarity(const WordClasses& classes, const Words& words) {
  Polarity found;
  for (const auto word : words) found.add(classes.of(word));
  return found;
}

}  // namespace

void bind_constraints(nb::module_& module) {
  module.def("markup_ties", markup_ties, "tokens"_a);

  nb::class_<Constraints>(module, "Constraints")
      .def("__init__", make_constraints, "anchors"_a, "zones"_a, "ties"_a, "terms"_a, "banned"_a);

  nb::class_<Polarity>(module, "Polarity")
      .def_ro("negators", &Polarity::negators)
      .def_ro("negatives", &Polarity::negatives)
      .def("agrees_with", &Polarity::agrees_with, "other"_a);

  nb::class_<WordClasses>(module, "WordClasses")
      .def(nb::init<const WordClasses::Lists&>(), "lists"_a)
      .def("polarity", polarity, "words"_a);

  nb::class_<Fidelity>(module, "Fidelity")
      .def(nb::init<const PhraseTable&, WordClasses, WordClasses>(), "table"_a, "source"_a,
           "target"_a);
}

}  // namespace hybrid_mt
