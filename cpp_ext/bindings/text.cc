#include "bindings/bindings.h"

namespace hybrid_mt {

void bind_text(nb::module_&) {}

}  // namespace hybrid_mt
