// A beam's attention to the tokens that it descends from, which are a few of the cache's slots.
#pragma once

#include <vector>

#include "attention.h"

// One beam of one row. A slot of `keys` or `values` holds all heads.
struct Lineage {
  const float* query;
  const Half *keys, *values;
  const int32_t* slots;  // One for each of `count` times.
  const float* bias;     // For each time. The next head's is `bias_stride` on.
  float* mixed;
  int64_t count, heads, width, bias_stride;
};

inline void AttendToAncestors(const Lineage& beam) {
  int64_t count = beam.count, width = beam.width, size = beam.heads * width;
  std::fill_n(beam.mixed, size, 0.f);
  if (count == 0) return;
  std::vector<float> weights(beam.heads * count);
  for (int64_t time = 0; time < count; ++time) {
    const Half* key = beam.keys + beam.slots[time] * size;
    Prefetch(beam.keys + beam.slots[std::min(time + 2, count - 1)] * size, size);
    Prefetch(beam.values + beam.slots[time] * size, size);
    for (int64_t head = 0, first = 0; head < beam.heads; ++head, first += width) {
      Floats sums = {};
      for (int64_t i = 0; i < width; i += kLanes) {
        sums = MultiplyAdd(LoadWidened(beam.query + first + i, width - i),
                           LoadWidened(key + first + i, width - i), sums);
      }
      weights[head * count + time] = Sum(sums);
    }
  }
  for (int64_t head = 0; head < beam.heads; ++head) {
    float* own = &weights[head * count];
    Softmax(own, beam.bias + head * beam.bias_stride, count, count);
    for (int64_t i = 0, at = head * width; i < width; i += kLanes, at += kLanes) {
      Floats sums = {};
      for (int64_t time = 0; time < count; ++time) {
        sums = MultiplyAdd(Splat(own[time]),
                           LoadWidened(beam.values + beam.slots[time] * size + at, width - i), sums);
      }
      StoreSome(beam.mixed + at, width - i, sums);
    }
  }
}
