// Valid files come back as they were, and seeded damage gives a result or an InputError.
// With a folder as its argument, it writes each reader's sample there for the fuzzer instead.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <random>

#include "common/decimal.h"
#include "common/error.h"
#include "tests/readers.h"

namespace hybrid_mt::tests {
namespace {

constexpr size_t kTrials = 3000;
constexpr std::string_view kFields[] = {"\n",  " ",   "0",     "-1",        "|||",
                                        "nan", "inf", "1e999", "4294967296"};
constexpr uint32_t kNumbers[] = {0, 1, 2, 64, 255, 1 << 16, 0x7FC00000, 0x7FFFFFFF, UINT32_MAX};

std::string damaged(std::string input, bool is_text, std::mt19937& random) {
  const size_t at = random() % (input.size() - 4);
  switch (random() % 8) {
    case 0:
      return input.substr(0, at);
    case 1:
    case 2:
      input[at] ^= 1 << random() % 8;
      return input;
    default:
      if (is_text) {
        const size_t length = random() % 4;  // Compilers order a call's arguments differently.
        return input.replace(at, length, kFields[random() % std::size(kFields)]);
      }
      const uint32_t* number = &kNumbers[random() % std::size(kNumbers)];
      return input.replace(at / 4 * 4, 4, reinterpret_cast<const char*>(number), 4);
  }
}

bool passes(const Reader& reader) {
  const std::string sample = reader.sample(), text = reader.read(sample);
  if (reader.is_text && text != sample) {
    std::cerr << reader.name << ": the sample came back as\n" << text;
    return false;
  }
  std::mt19937 random(1);
  size_t refused = 0;
  for (size_t trial = 0; trial < kTrials; ++trial) {
    try {
      reader.read(damaged(sample, reader.is_text, random));
    } catch (const InputError&) {
      ++refused;
    }
  }
  std::cout << reader.name << ": refused " << refused << " of " << kTrials << " damaged files\n";
  return refused > 0 && refused < kTrials;
}

// Each standard library must read the same numbers, and refuse the same fields.
int misread_decimals() {
  using Limits = std::numeric_limits<double>;
  constexpr std::pair<std::string_view, double> kValid[] = {{"-0.1", -0.1},
                                                            {".5", 0.5},
                                                            {"5.", 5},
                                                            {"1E+06", 1e6},
                                                            {"0e999", 0},
                                                            {"9007199254740993", 9007199254740992},
                                                            {"5e-324", Limits::denorm_min()},
                                                            {"-Inf", -Limits::infinity()},
                                                            {"infinity", Limits::infinity()}};
  int failures = 0;
  const auto fail = [&](std::string_view field) {
    std::cerr << "'" << field << "' was misread\n";
    ++failures;
  };
  double value;
  for (const auto& [field, expected] : kValid) {
    if (!parse_decimal(field, value) || value != expected) fail(field);
  }
  for (const char* field :
       {"", "+1", " 1", "\v1", "1 ", "1,5", "1e", "-", "-0x1p3", "1e999", "1e-999"}) {
    if (parse_decimal(field, value)) fail(field);
  }
  return failures;
}

}  // namespace
}  // namespace hybrid_mt::tests

int main(int count, char** arguments) {
  int failures = hybrid_mt::tests::misread_decimals();
  for (const auto& reader : hybrid_mt::tests::readers()) {
    if (count > 1) {
      const auto folder = std::filesystem::path(arguments[1]) / reader.name;
      std::filesystem::create_directories(folder);
      std::ofstream(folder / "sample", std::ios::binary) << reader.sample();
    } else {
      failures += !hybrid_mt::tests::passes(reader);
    }
  }
  return failures;
}
