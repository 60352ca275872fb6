#include "nnjm/kernel_choice.h"

#include <cstdlib>
#include <string>

#include "common/error.h"
#include "common/text_io.h"

namespace hybrid_mt {

std::vector<const Kernel*> supported_kernels() {
  std::vector<const Kernel*> kernels;
#ifdef HYBRID_MT_X86_KERNELS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (__builtin_cpu_supports("avx512f")) kernels.push_back(&kAvx512Kernel);
    kernels.push_back(&kAvx2Kernel);
  }
#endif
  kernels.push_back(&kPortableKernel);
  return kernels;
}

const Kernel& choose_kernel() {
  const auto kernels = supported_kernels();
  const char* wanted = std::getenv("HYBRID_MT_KERNEL");
  if (wanted == nullptr || *wanted == '\0') return *kernels.front();
  std::string names;
  for (const Kernel* kernel : kernels) {
    if (std::string_view(wanted) == kernel->name) return *kernel;
    names.append(names.empty() ? "" : ", ").append(kernel->name);
  }
  throw InputError("HYBRID_MT_KERNEL is " + in_quotes(wanted) +
                   ", but the kernels that this processor can run are: " + names);
}

}  // namespace hybrid_mt
