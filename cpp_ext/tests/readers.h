// Each of our parsers behind one signature, for the tests and the fuzzer.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hybrid_mt::tests {

struct Reader {
  std::string_view name;
  // A small valid input. Where a reader takes several files, form feeds part them.
  std::string (*sample)();
  // Reads and uses the input, and returns it as text. Bad input must throw an InputError.
  std::string (*read)(std::string_view input);
  bool is_text;
};

std::span<const Reader> readers();

}  // namespace hybrid_mt::tests
