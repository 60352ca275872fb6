#include "bindings/bindings.h"

namespace hybrid_mt {

void bind_search(nb::module_&) {}

}  // namespace hybrid_mt
