// Compiled once per instruction set. Everything but the table at the end has internal linkage, and
// nothing comes from the standard library, so no wide instruction can leak into shared code.
#include "nnjm/kernel/kernel.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace hybrid_mt {
namespace {

constexpr size_t kLanes = KERNEL_VECTOR_BYTES / sizeof(float);
// Accumulators per input row of a product: six rows of them must fit the registers.
constexpr size_t kVectorsPerRow = kLanes == 16 ? 4 : 2;
// Independent sums in a dot product, to hide the latency of an addition.
constexpr size_t kChains = 4;
constexpr size_t kUsualCount = 5;  // The source row and four words of history.

typedef float Vector __attribute__((vector_size(KERNEL_VECTOR_BYTES)));

Vector load(const float* values) {
  Vector vector;
  __builtin_memcpy(&vector, values, sizeof vector);
  return vector;
}

void store(float* values, Vector vector) { __builtin_memcpy(values, &vector, sizeof vector); }

float total(Vector lanes) {
  typedef float Quad __attribute__((vector_size(16)));
  Quad quads[kLanes / 4];
  __builtin_memcpy(quads, &lanes, sizeof lanes);
  for (size_t i = 1; i < kLanes / 4; ++i) quads[0] += quads[i];
  return (quads[0][0] + quads[0][2]) + (quads[0][1] + quads[0][3]);
}

Vector clamp(Vector x, float limit) {
  const Vector high = Vector{} + limit;
  x = x < high ? x : high;
  return x > -high ? x : -high;
}

// A Padé approximant of tanh(x / 4), then the double-angle formula twice. Good to float precision.
Vector tanh(Vector x) {
  const Vector y = clamp(x, 9.0f) * 0.25f;
  const Vector s = y * y;
  const Vector p = y * (1.0f + s * (5.0f / 39 + s * (2.0f / 715 + s * (1.0f / 135135))));
  const Vector q = 1.0f + s * (6.0f / 13 + s * (10.0f / 429 + s * (4.0f / 19305)));
  const Vector p2 = 2.0f * p * q;
  const Vector q2 = p * p + q * q;
  return 2.0f * p2 * q2 / (p2 * p2 + q2 * q2);
}

template <class Task>
auto with_function(Activation activation, Task task) {
  switch (activation) {
    case Activation::kRectifier:
      return task([](Vector x) { return x > Vector{} ? x : Vector{}; });
    case Activation::kTanh:
      return task([](Vector x) { return tanh(x); });
    case Activation::kHardTanh:
      return task([](Vector x) { return clamp(x, 1.0f); });
    default:
      return task([](Vector x) { return x; });
  }
}

template <size_t kRows>
void multiply_tile(const Product& product, size_t first_row, size_t column) {
  const size_t depth = product.depth;
  const size_t stride = product.input_stride;
  const float* input = product.input + first_row * stride;
  const float* weights =
      product.panels + column / kPanelWidth * kPanelWidth * depth + column % kPanelWidth;
  Vector sums[kRows][kVectorsPerRow] = {};
  for (size_t k = 0; k < depth; ++k, weights += kPanelWidth) {
#pragma GCC unroll 8
    for (size_t row = 0; row < kRows; ++row) {
#pragma GCC unroll 4
      for (size_t v = 0; v < kVectorsPerRow; ++v) {
        sums[row][v] += input[row * stride + k] * load(weights + v * kLanes);
      }
    }
  }
#pragma GCC unroll 8
  for (size_t row = 0; row < kRows; ++row) {
    float* output = product.output + (first_row + row) * product.output_stride + column;
#pragma GCC unroll 4
    for (size_t v = 0; v < kVectorsPerRow; ++v) {
      const Vector bias = product.bias ? load(product.bias + column + v * kLanes) : Vector{};
      store(output + v * kLanes, sums[row][v] + bias);
    }
  }
}

template <size_t kRows>
void multiply_rows_from(const Product& product, size_t row, size_t column) {
  for (; row + kRows <= product.count; row += kRows) multiply_tile<kRows>(product, row, column);
  if constexpr (kRows > 1) multiply_rows_from<kRows - 1>(product, row, column);
}

// Columns are the outer loop, so that a panel stays in the cache for all input rows.
void multiply(const Product& product) {
  for (size_t column = 0; column < product.width; column += kVectorsPerRow * kLanes) {
    multiply_rows_from<kRowsPerPass>(product, 0, column);
  }
}

// The input rows from `first_row` on, against one row of the matrix.
template <size_t kRows>
void multiply_plain_from(const PlainProduct& product, size_t first_row, size_t column) {
  constexpr size_t kAhead = 1024;  // The processor's own prefetching stops at each page's end.
  const size_t depth = product.depth;
  const float* weights = product.matrix + column * depth;
  for (; first_row + kRows <= product.count; first_row += kRows) {
    const float* input = product.input + first_row * depth;
    Vector sums[kRows] = {};
    size_t k = 0;
    for (; k + kLanes <= depth; k += kLanes) {
      __builtin_prefetch(weights + k + kAhead);
#pragma GCC unroll 8
      for (size_t row = 0; row < kRows; ++row) {
        sums[row] += load(input + row * depth + k) * load(weights + k);
      }
    }
#pragma GCC unroll 8
    for (size_t row = 0; row < kRows; ++row) {
      float sum = total(sums[row]);
      for (size_t rest = k; rest < depth; ++rest) sum += input[row * depth + rest] * weights[rest];
      product.output[(first_row + row) * product.width + column] = sum;
    }
  }
  if constexpr (kRows > 1) multiply_plain_from<kRows - 1>(product, first_row, column);
}

void multiply_plain(const PlainProduct& product) {
  for (size_t column = 0; column < product.width; ++column) {
    multiply_plain_from<kRowsPerPass>(product, 0, column);
  }
}

Vector sum_at(const float* const* rows, size_t count, size_t column) {
  Vector sum = load(rows[0] + column);
  for (size_t row = 1; row < count; ++row) sum += load(rows[row] + column);
  return sum;
}

void activate(Activation activation, const float* const* rows, size_t count, size_t width,
              float* output) {
  with_function(activation, [&](auto function) {
    for (size_t column = 0; column < width; column += kLanes) {
      store(output + column, function(sum_at(rows, count, column)));
    }
  });
}

// kCount is the number of rows if that is known when compiling, or else 0.
template <size_t kCount, class Function>
float dot(Function function, const float* const* rows, size_t count, size_t width,
          const float* weights) {
  Vector sums[kChains] = {};
  for (size_t column = 0; column < width; column += kChains * kLanes) {
#pragma GCC unroll 4
    for (size_t chain = 0; chain < kChains; ++chain) {
      const size_t at = column + chain * kLanes;
      sums[chain] += function(sum_at(rows, kCount ? kCount : count, at)) * load(weights + at);
    }
  }
  return total((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

float score(Activation activation, const float* const* rows, size_t count, size_t width,
            const float* weights) {
  return with_function(activation, [&](auto function) {
    return count == kUsualCount ? dot<kUsualCount>(function, rows, count, width, weights)
                                : dot<0>(function, rows, count, width, weights);
  });
}

typedef int16_t Shorts __attribute__((vector_size(KERNEL_VECTOR_BYTES)));
typedef int32_t Ints __attribute__((vector_size(KERNEL_VECTOR_BYTES)));

Shorts load(const int16_t* values) {
  Shorts vector;
  __builtin_memcpy(&vector, values, sizeof vector);
  return vector;
}

void narrow(const float* values, float factor, size_t width, int16_t* output) {
  typedef int16_t Half __attribute__((vector_size(KERNEL_VECTOR_BYTES / 2)));
  constexpr float kRounder = 3 << 22;  // Adding it leaves the nearest integer in the low bits.
  for (size_t column = 0; column < width; column += kLanes) {
    const Half half =
        __builtin_convertvector(Ints(load(values + column) * factor + kRounder), Half);
    __builtin_memcpy(output + column, &half, sizeof half);
  }
}

// Each pair of neighbouring products, added.
Ints multiply_pairs(Shorts left, Shorts right) {
#if KERNEL_VECTOR_BYTES == 64
  return Ints(_mm512_madd_epi16(__m512i(left), __m512i(right)));
#elif KERNEL_VECTOR_BYTES == 32
  return Ints(_mm256_madd_epi16(__m256i(left), __m256i(right)));
#else
  const Ints one = Ints(left), other = Ints(right);
  return (one >> 16) * (other >> 16) + (one << 16 >> 16) * (other << 16 >> 16);
#endif
}

template <size_t kCount>
float narrow_dot(const int16_t* const* rows, size_t count, size_t width, const int16_t* weights) {
  Ints sums = {};
  for (size_t first = 0; first < width; first += kPanelWidth) {
#pragma GCC unroll 8
    for (size_t column = 0; column < kPanelWidth; column += 2 * kLanes) {
      const size_t at = first + column;
      Shorts sum = load(rows[0] + at);
      for (size_t row = 1; row < (kCount ? kCount : count); ++row) sum += load(rows[row] + at);
      sums += multiply_pairs(sum > Shorts{} ? sum : Shorts{}, load(weights + at));
    }
  }
  typedef int32_t Quad __attribute__((vector_size(kNarrowSums * sizeof(int32_t))));
  Quad quads[kLanes / kNarrowSums];
  __builtin_memcpy(quads, &sums, sizeof sums);
  for (size_t i = 1; i < kLanes / kNarrowSums; ++i) quads[0] += quads[i];
  return int64_t{quads[0][0]} + quads[0][1] + quads[0][2] + quads[0][3];
}

float score_narrow(const int16_t* const* rows, size_t count, size_t width, const int16_t* weights) {
  return count == kUsualCount ? narrow_dot<kUsualCount>(rows, count, width, weights)
                              : narrow_dot<0>(rows, count, width, weights);
}

}  // namespace

const Kernel KERNEL_TABLE = {
    KERNEL_NAME, multiply, multiply_plain, activate, score, narrow, score_narrow,
};

}  // namespace hybrid_mt
