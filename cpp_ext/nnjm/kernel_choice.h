#pragma once

#include <vector>

#include "nnjm/kernel/kernel.h"

namespace hybrid_mt {

// The kernels that this processor can run, fastest first.
std::vector<const Kernel*> supported_kernels();

// The one that HYBRID_MT_KERNEL names, or else the fastest.
const Kernel& choose_kernel();

// Unless HYBRID_MT_PRECISION is float32.
bool allows_narrow_scoring();

}  // namespace hybrid_mt
