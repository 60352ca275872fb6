#include "bindings/bindings.h"

namespace hybrid_mt {

void bind_alignment(nb::module_&) {}

}  // namespace hybrid_mt
