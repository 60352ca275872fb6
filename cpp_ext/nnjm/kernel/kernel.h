// The scorer's arithmetic. Copies compiled with different flags include this header, so it must
// define no inline function: the linker would keep any one copy of it for every processor.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hybrid_mt {

// The numbers are stored in model files.
enum class Activation : uint32_t { kRectifier = 0, kTanh = 1, kHardTanh = 2, kIdentity = 3 };

// Rows are padded with zeros to whole panels. A matrix "in panels" is laid out as
// [column / kPanelWidth][row][column % kPanelWidth], so that a product reads it in order.
constexpr size_t kPanelWidth = 64;

// A product does this many input rows in one pass over a panel.
constexpr size_t kRowsPerPass = 6;

// A 16-bit dot product keeps this many 32-bit sums, whatever the instruction set. Each takes two
// neighbouring units in turn.
constexpr size_t kNarrowSums = 4;

// output[count × width] = input[count × depth] · panels[depth × width] + bias
struct Product {
  const float* input;
  size_t input_stride;  // Rows may overlap, as the windows of a sentence do.
  size_t count;
  size_t depth;
  const float* panels;
  size_t width;
  const float* bias;  // Or null.
  float* output;
  size_t output_stride;
};

// output[count × width] = input[count × depth] · the transpose of matrix[width × depth]. It reads
// the matrix once, as it lies, and takes any sizes.
struct PlainProduct {
  const float* input;
  size_t count;
  size_t depth;
  const float* matrix;
  size_t width;
  float* output;
};

// Every width but a PlainProduct's is a multiple of kPanelWidth.
struct Kernel {
  const char* name;
  void (*multiply)(const Product& product);
  void (*multiply_plain)(const PlainProduct& product);
  // output = activation(sum of rows)
  void (*activate)(Activation activation, const float* const* rows, size_t count, size_t width,
                   float* output);
  // weights · activation(sum of rows)
  float (*score)(Activation activation, const float* const* rows, size_t count, size_t width,
                 const float* weights);
  // output = values · factor, rounded. The results must fit.
  void (*narrow)(const float* values, float factor, size_t width, int16_t* output);
  // weights · rectifier(sum of rows). No sum may overflow.
  float (*score_narrow)(const int16_t* const* rows, size_t count, size_t width,
                        const int16_t* weights);
};

extern const Kernel kPortableKernel;
extern const Kernel kAvx2Kernel;
extern const Kernel kAvx512Kernel;

}  // namespace hybrid_mt
