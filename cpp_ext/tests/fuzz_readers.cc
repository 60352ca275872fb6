// libFuzzer's entry, for the reader that HYBRID_MT_READER names.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "common/error.h"
#include "tests/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace hybrid_mt::tests;
  static const char* const name = std::getenv("HYBRID_MT_READER");
  static const auto reader = std::ranges::find(readers(), name ? name : "", &Reader::name);
  if (reader == readers().end()) throw std::invalid_argument("HYBRID_MT_READER names no reader");
  try {
    reader->read({reinterpret_cast<const char*>(bytes), size});
  } catch (const hybrid_mt::InputError&) {
  }
  return 0;
}
