// Exact sums of products of bytes. A weight is signed, and an input is unsigned, around kZero.
//
// A lane sums one output's products over kStretch inputs. It starts from `Offset`, which cancels kZero, takes
// four products with each `DotFours`, and is read with `Widened`. `Scale` rounds so that it cannot overflow.
#pragma once

#include "simd.h"

inline float Magnitude(const float* x, int64_t size) {
  Floats most = {};
  for (int64_t i = 0; i < size; i += kLanes) most = Max(most, Max(Load(x + i), -Load(x + i)));
  return Greatest(most);
}

#if defined(__AVX512VNNI__) || (defined(__AVXVNNI__) && !defined(__AVX512BW__))

using Sums = Ints;
constexpr int kStretch = 128, kZero = 128, kMostWeight = 127;

inline float Scale(const float* x, int64_t size, int most) { return Magnitude(x, size) / most + 1e-30f; }
inline int32_t Offset(Floats weights) { return -kZero * int32_t(Sum(weights)); }
inline Ints DotFours(Ints sums, Bits inputs, Bits weights) {
  return Ints(INTRINSIC(dpbusd_epi32)(Bits(sums), inputs, weights));
}
inline Ints Widened(Ints sums) { return sums; }

#else

// Without VNNI, widening each product would take as long as making it. So a lane is two sums of 16 bits, for
// the first two and the last two of every four inputs. They may wrap around on the way, and end in range: by
// Cauchy and Schwarz, none exceeds the product of its two sides' norms.
using Sums = uint16_t __attribute__((vector_size(4 * kLanes)));
constexpr int kStretch = 64, kZero = 85, kMostWeight = 96;
constexpr float kMostNorm = 178;  // Rounding 32 values adds less than 3.
static_assert((kMostNorm + 3) * (kMostNorm + 3) <= INT16_MAX);
static_assert(2 * (2 * kZero - 1) * kMostWeight <= INT16_MAX, "A pair of products would saturate.");

inline std::pair<float, float> SumsOfHalves(Floats x) {
  float fours[4] = {};
  UNROLLED for (int i = 0; i < kLanes; ++i) fours[i % 4] += x[i];
  return {fours[0] + fours[1], fours[2] + fours[3]};
}

inline float Scale(const float* x, int64_t size, int most) {
  float least = Magnitude(x, size) / most + 1e-30f, greatest = kMostNorm * kMostNorm;
  for (const float* end = x + size; x < end; x += kStretch) {
    Floats squares = {};
    for (int i = 0; i < kStretch; i += kLanes) {
      Floats steps = Load(x + i) * (1 / least);
      squares = MultiplyAdd(steps, steps, squares);
    }
    auto [first, second] = SumsOfHalves(squares);
    greatest = std::max({greatest, first, second});
  }
  return least * std::sqrt(greatest) / kMostNorm;
}

inline int32_t Offset(Floats weights) {
  auto [first, second] = SumsOfHalves(weights);
  return uint16_t(-kZero * int32_t(first)) | uint32_t(-kZero * int32_t(second)) << 16;
}
inline Sums DotFours(Sums sums, Bits inputs, Bits weights) {
  return sums + Sums(INTRINSIC(maddubs_epi16)(inputs, weights));
}
inline Ints Widened(Sums sums) { return Ints(INTRINSIC(madd_epi16)(Bits(sums), INTRINSIC(set1_epi16)(1))); }

#endif
