#include "bindings/bindings.h"

namespace hybrid_mt {

void bind_nnjm(nb::module_&) {}

}  // namespace hybrid_mt
