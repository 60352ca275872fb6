#include "tables/probability_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "common/text_io.h"

namespace hybrid_mt {
namespace {

constexpr int kLargestExactPower = 22;
constexpr double kSmallest = 1e-50;
constexpr auto kPowersOfTen = [] {
  std::array<double, 60> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

struct Triple {
  char digits[3];
  uint8_t needed;  // Without the zeros at the end.
};
constexpr auto kTriples = [] {
  std::array<Triple, 1000> triples{};
  for (int i = 0; i < 1000; ++i) {
    triples[i] = {{char('0' + i / 100), char('0' + i / 10 % 10), char('0' + i % 10)},
                  uint8_t(1 + (i % 100 != 0) + (i % 10 != 0))};
  }
  return triples;
}();

struct Rounded {
  uint32_t digits;  // Six.
  int shift;        // The value is digits / 10^shift.
};

// Gives nothing where doubles cannot tell which way to round.
std::optional<Rounded> round_to_six_digits(double value) {
  const int halvings = 1023 - static_cast<int>(std::bit_cast<uint64_t>(value) >> 52);
  int shift = 6 + halvings * 30103 / 100'000;
  shift -= value * kPowersOfTen[shift] >= 1e6;
  const double scaled = value * kPowersOfTen[shift];
  uint32_t digits = static_cast<uint32_t>(scaled);
  double beyond_half = scaled - digits - 0.5;
  if (std::abs(beyond_half) < 1e-6) {
    if (shift > kLargestExactPower) return {};
    beyond_half += std::fma(value, kPowersOfTen[shift], -scaled);  // What the product lost.
  }
  digits += beyond_half > 0 || (beyond_half == 0 && digits % 2 == 1);
  return digits == 1'000'000 ? Rounded{100'000, shift - 1} : Rounded{digits, shift};
}

}  // namespace

void append_probability(std::string& text, double value) {
  if (value == 1) return text.push_back('1');
  auto rounded = value > kSmallest && value < 0.99 ? round_to_six_digits(value) : std::nullopt;
  if (!rounded) return append_number(text, value);

  const int exponent = rounded->shift - 5;  // Negated.
  const bool scientific = exponent > 4;
  char buffer[16] = "0.000";
  char* const first = buffer + (scientific ? 1 : exponent + 1);
  const uint32_t high = rounded->digits / 1000, low = rounded->digits % 1000;
  std::ranges::copy(kTriples[high].digits, first);
  std::ranges::copy(kTriples[low].digits, first + 3);
  char* end = first + (low ? 3 + kTriples[low].needed : kTriples[high].needed);
  if (scientific) {
    buffer[0] = *first;
    *first = '.';
    if (end == first + 1) --end;
    const char suffix[]{'e', '-', static_cast<char>('0' + exponent / 10),
                        static_cast<char>('0' + exponent % 10)};
    end = std::ranges::copy(suffix, end).out;
  }
  text.append(buffer, end - buffer);
}

}  // namespace hybrid_mt
