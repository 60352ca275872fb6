#include "bindings/bindings.h"

namespace hybrid_mt {

void bind_tables(nb::module_&) {}

}  // namespace hybrid_mt
