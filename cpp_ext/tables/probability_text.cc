#include "tables/probability_text.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>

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

char* write_probability(char* out, double value) {
  if (value == 1) {
    *out = '1';
    return out + 1;
  }
  auto rounded = value > kSmallest && value < 0.99 ? round_to_six_digits(value) : std::nullopt;
  if (!rounded) {
    return std::to_chars(out, out + kNumberBytes, value, std::chars_format::general, 6).ptr;
  }
  const int exponent = rounded->shift - 5;  // Negated.
  const bool scientific = exponent > 4;
  std::memcpy(out, "0.000000", 8);
  char* const first = out + (scientific ? 1 : exponent + 1);
  const uint32_t high = rounded->digits / 1000, low = rounded->digits % 1000;
  std::memcpy(first, kTriples[high].digits, 3);
  std::memcpy(first + 3, kTriples[low].digits, 3);
  char* end = first + (low ? 3 + kTriples[low].needed : kTriples[high].needed);
  if (!scientific) return end;
  out[0] = kTriples[high].digits[0];
  out[1] = '.';
  end -= end == first + 1;
  std::memcpy(end, "e-", 2);
  std::memcpy(end + 2, kTriples[exponent].digits + 1, 2);
  return end + 4;
}

}  // namespace hybrid_mt
