// Attention that reads keys only as far as the last one that is visible, however much padding follows.
#pragma once

#include "simd.h"

constexpr float kHidden = -1e8;  // A bias below this masks its key.
constexpr int kQueriesAtOnce = 5;

// One head of one row, from some query on. `Stored` is float or Half.
template <typename Stored>
struct Head {
  const float* queries;
  const Stored *keys, *values;
  const float* bias;
  float *mixed, *weights;
  int64_t width, slots, query_stride;
};

inline int64_t VisibleLength(const float* bias, int64_t slots) {
  while (slots >= kLanes && !AnyAbove(Load(bias + slots - kLanes), kHidden)) slots -= kLanes;
  while (slots > 0 && bias[slots - 1] <= kHidden) --slots;
  return slots;
}

// Of the first `length` scores. The rest become 0, and so do all for a query that sees nothing.
inline void Softmax(float* scores, const float* bias, int64_t length, int64_t slots) {
  for (int64_t i = 0; i < length; ++i) scores[i] += bias[i];
  float shift = Peak(scores, length);
  Floats sums = {};
  for (int64_t i = 0; i < length; i += kLanes) {
    Floats powers = Exp(LoadSome(scores + i, length - i, -INFINITY) - shift);
    StoreSome(scores + i, slots - i, powers);
    sums += powers;
  }
  float scale = 1 / Sum(sums);
  for (int64_t i = 0; i < length; ++i) scores[i] *= scale;
  std::fill(scores + length, scores + slots, 0.f);
}

// A matrix in memory.
template <typename Float>
struct Rows {
  Float* data;
  int64_t stride;
};

// The `count` columns of a @ b from `first` on, which fit into kVectors.
template <int kRows, int kVectors, typename Stored>
__attribute__((always_inline)) inline void ProductTile(Rows<const float> a, Rows<const Stored> b,
                                                       int64_t depth, int64_t first, int64_t count,
                                                       Rows<float> c) {
  Floats sums[kRows][kVectors] = {};
  for (int64_t i = 0; i < depth; ++i) {
    UNROLLED for (int v = 0; v < kVectors; ++v) {
      Floats row = LoadWidened(b.data + i * b.stride + first + v * kLanes, count - v * kLanes);
      UNROLLED for (int r = 0; r < kRows; ++r) {
        sums[r][v] = MultiplyAdd(Splat(a.data[r * a.stride + i]), row, sums[r][v]);
      }
    }
  }
  UNROLLED for (int r = 0; r < kRows; ++r) {
    UNROLLED for (int v = 0; v < kVectors; ++v) {
      StoreSome(c.data + r * c.stride + first + v * kLanes, count - v * kLanes, sums[r][v]);
    }
  }
}

// c = a @ b, where `a` is (kRows, depth) and `b` is (depth, columns).
template <int kRows, typename Stored>
void SmallProduct(Rows<const float> a, Rows<const Stored> b, int64_t depth, int64_t columns, Rows<float> c) {
  constexpr int kVectors = kLanes / 4, kWhole = kVectors * kLanes;
  int64_t first = 0;
  for (; first + kWhole <= columns; first += kWhole)
    ProductTile<kRows, kVectors>(a, b, depth, first, kWhole, c);
  if (int64_t left = columns - first) {
    WithConstant<kVectors>((left + kLanes - 1) / kLanes,
                           [&](auto vectors) { ProductTile<kRows, vectors>(a, b, depth, first, left, c); });
  }
}

template <int kQueries, typename Stored>
void Attend(const Head<Stored>& head) {
  int64_t lengths[kQueries], longest = 0, width = head.width, slots = head.slots;
  for (int q = 0; q < kQueries; ++q) {
    lengths[q] = VisibleLength(head.bias + q * slots, slots);
    longest = std::max(longest, lengths[q]);
  }
  // The processor does not foresee such short runs.
  for (int64_t i = 0; i < width; ++i) Prefetch(head.keys + i * slots, longest);
  Prefetch(head.values, longest * width);
  int64_t in_whole_vectors = std::min((longest + kLanes - 1) / kLanes * kLanes, slots);
  SmallProduct<kQueries, Stored>({head.queries, head.query_stride}, {head.keys, slots}, width,
                                 in_whole_vectors, {head.weights, slots});
  for (int q = 0; q < kQueries; ++q)
    Softmax(head.weights + q * slots, head.bias + q * slots, lengths[q], slots);
  SmallProduct<kQueries, Stored>({head.weights, slots}, {head.values, width}, longest, width,
                                 {head.mixed, head.query_stride});
}
