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
    if (__builtin_cpu_supports("avx512bw")) kernels.push_back(&kAvx512Kernel);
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

bool allows_narrow_scoring() {
  const char* wanted = std::getenv("HYBRID_MT_PRECISION");
  if (wanted == nullptr || *wanted == '\0' || std::string_view(wanted) == "int16") return true;
  if (std::string_view(wanted) == "float32") return false;
  throw InputError("HYBRID_MT_PRECISION is " + in_quotes(wanted) + "; choose int16 or float32");
}

}  // namespace hybrid_mt
