// Vectors as wide as the CPU's, which has AVX2 at least.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __AVX512BW__
constexpr int kLanes = 16;
#define INTRINSIC(name) _mm512_##name
using Bits = __m512i;
using HalfBits = __m256i;
#else
constexpr int kLanes = 8;
#define INTRINSIC(name) _mm256_##name
using Bits = __m256i;
using HalfBits = __m128i;
#endif

#define UNROLLED _Pragma("GCC unroll 8")

using Floats = float __attribute__((vector_size(4 * kLanes)));
using Ints = int32_t __attribute__((vector_size(4 * kLanes)));
using Shorts = int16_t __attribute__((vector_size(2 * kLanes)));
using Bytes = uint8_t __attribute__((vector_size(kLanes)));

template <typename Vector = Floats>
Vector Load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector>
void Store(void* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

inline Floats Splat(float x) { return INTRINSIC(set1_ps)(x); }

// These read and write the next lanes of an array that has `left` more values, with `padding` past its end.
#ifdef __AVX512BW__
inline __mmask16 Within(int64_t left) { return (1 << std::min<int64_t>(left, kLanes)) - 1; }
inline void StoreSome(float* to, int64_t left, Floats x) { _mm512_mask_storeu_ps(to, Within(left), x); }
inline Floats LoadSome(const float* from, int64_t left, float padding) {
  return _mm512_mask_loadu_ps(Splat(padding), Within(left), from);
}
#else
// AVX2's masks are slow, above all on AMD's CPUs, so whole vectors go without.
inline Ints Within(int64_t left) { return Ints{0, 1, 2, 3, 4, 5, 6, 7} < int32_t(left); }
inline void StoreSome(float* to, int64_t left, Floats x) {
  left >= kLanes ? Store(to, x) : _mm256_maskstore_ps(to, Bits(Within(left)), x);
}
inline Floats LoadSome(const float* from, int64_t left, float padding) {
  if (left >= kLanes) return Load(from);
  return Within(left) ? _mm256_maskload_ps(from, Bits(Within(left))) : Splat(padding);
}
#endif

using Half = uint16_t;  // The bits of a float16.

// As `LoadSome`, with zeros past the end.
inline Floats LoadWidened(const float* from, int64_t left) { return LoadSome(from, left, 0); }
inline Floats LoadWidened(const Half* from, int64_t left) {
  HalfBits halves = {};
  left >= kLanes ? std::memcpy(&halves, from, sizeof halves)
                 : std::memcpy(&halves, from, left * sizeof(Half));
  return INTRINSIC(cvtph_ps)(halves);
}

template <typename T>
void Prefetch(const T* from, int64_t count) {
  for (int64_t i = 0; i < count; i += 64 / sizeof(T)) __builtin_prefetch(from + i, 0, 2);
}

inline Floats Max(Floats a, Floats b) { return INTRINSIC(max_ps)(a, b); }
inline Floats MultiplyAdd(Floats a, Floats b, Floats c) { return INTRINSIC(fmadd_ps)(a, b, c); }
inline Ints Round(Floats x) { return Ints(INTRINSIC(cvtps_epi32)(x)); }
inline Floats ToFloats(Ints x) { return __builtin_convertvector(x, Floats); }

#ifdef __AVX512BW__
inline float Greatest(Floats x) { return _mm512_reduce_max_ps(x); }
inline Floats Permute(Floats x, Ints lanes) { return _mm512_permutexvar_ps(Bits(lanes), x); }
inline float Sum(Floats x) { return _mm512_reduce_add_ps(x); }
inline bool AnyAbove(Floats x, float bound) { return _mm512_cmp_ps_mask(x, Splat(bound), _CMP_GT_OQ); }
inline Shorts LowShorts(Ints x) { return __builtin_convertvector(x, Shorts); }
inline Bytes LowBytes(Ints x) { return __builtin_convertvector(x, Bytes); }
#else
inline float Greatest(Floats x) { return std::max({x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]}); }
inline Floats Permute(Floats x, Ints lanes) { return _mm256_permutevar8x32_ps(x, Bits(lanes)); }
inline float Sum(Floats x) { return ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7])); }
inline bool AnyAbove(Floats x, float bound) { return _mm256_movemask_ps(Floats(x > bound)); }
// GCC would convert the lanes one by one.
inline Shorts LowShorts(Ints x) {
  Bits low = Bits(x & UINT16_MAX);
  return Shorts(_mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}
inline Bytes LowBytes(Ints x) {
  HalfBits shorts = HalfBits(LowShorts(x & UINT8_MAX));
  return Bytes(_mm_cvtsi128_si64(_mm_packus_epi16(shorts, shorts)));
}
#endif

// NaNs are passed over.
inline float Peak(const float* x, int64_t count) {
  Floats most = Splat(-INFINITY);
  for (int64_t i = 0; i < count; i += kLanes) most = Max(LoadSome(x + i, count - i, -INFINITY), most);
  return Greatest(most);
}

// For x <= 0, to within 3e-7 of its value. Below -80 it is exactly 0, so masked entries add nothing.
inline Floats Exp(Floats x) {
  constexpr float kLeast = -80, kLog2 = 0.69314718f;
  Ints power = Round(x * (1 / kLog2));
  Floats rest = x - ToFloats(power) * kLog2, series = Splat(1.f / 720);
  for (float term : {1.f / 120, 1.f / 24, 1.f / 6, 1.f / 2, 1.f, 1.f}) {
    series = MultiplyAdd(series, rest, Splat(term));
  }
  return x < kLeast ? Floats{} : series * Floats((power + 127) << 23);
}

// Calls `body` with `count`, which is from 1 to kMost, as a compile-time constant.
template <int kMost, typename Body>
void WithConstant(int64_t count, Body body) {
  if constexpr (kMost > 1) {
    if (count < kMost) return WithConstant<kMost - 1>(count, body);
  }
  body(std::integral_constant<int, kMost>{});
}
