#include "bindings/bindings.h"
#include "drafts/draft.h"
#include "drafts/familiarity.h"

namespace hybrid_mt {

void bind_drafts(nb::module_& module) {
  nb::class_<Draft>(module, "Draft").def(nb::init<std::string, float>(), "target"_a, "share"_a);
  nb::class_<Drafts>(module, "Drafts")
      .def(nb::init<std::vector<Draft>, float, bool, bool, std::vector<uint32_t>>(), "drafts"_a,
           "reliance"_a, "are_short"_a, "is_foreign"_a, "doubted"_a);
  module.def("familiarity", familiarity, "table"_a, "sentence"_a);
}

}  // namespace hybrid_mt
