#include "bindings/bindings.h"

namespace hybrid_mt {

void bind_lm(nb::module_&) {}

}  // namespace hybrid_mt
