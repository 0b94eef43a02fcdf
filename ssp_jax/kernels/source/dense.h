// Matrix products in int8. kernels/dense.py describes the layout of the weights.
#pragma once

#include <vector>

#include "byte_sums.h"
#include "parallel.h"

constexpr int kPanel = 64;   // Outputs whose weights lie together.
constexpr int kGroup = 128;  // Inputs that are rounded with one scale.
constexpr float kRemainderSteps = 65534;

// A tile's sums fill three quarters of the registers.
constexpr int kTileRows = kLanes == 16 ? 6 : 5, kTileVectors = kLanes / 4;

inline bool IsZero(const float* x, int64_t size) {
  for (int64_t i = 0; i < size; i += kLanes) {
    if (AnyAbove(ToFloats(Load<Ints>(x + i) & INT32_MAX), 0)) return false;
  }
  return true;
}

// Multiplies a group by a Hadamard matrix, which spreads an outlier over all of it, as in QuaRot (Ashkboos et
// al., 2024). If both sides of a product are rotated, it only grows kGroup times.
inline void Rotate(float* group) {
  constexpr int kVectors = kGroup / kLanes;
  Floats x[kVectors];
  Ints lanes;
  for (int i = 0; i < kLanes; ++i) lanes[i] = i;
  UNROLLED for (int v = 0; v < kVectors; ++v) {
    x[v] = Load(group + v * kLanes);
    UNROLLED for (int bit = 1; bit < kLanes; bit *= 2) {
      x[v] = MultiplyAdd((lanes & bit) == 0 ? Splat(1) : Splat(-1), x[v], Permute(x[v], lanes ^ bit));
    }
  }
  UNROLLED for (int bit = 1; bit < kVectors; bit *= 2) {
    UNROLLED for (int v = 0; v < kVectors; ++v) {
      if (v & bit) continue;
      Floats sum = x[v] + x[v + bit];
      x[v + bit] = x[v] - x[v + bit], x[v] = sum;
    }
  }
  UNROLLED for (int v = 0; v < kVectors; ++v) Store(group + v * kLanes, x[v]);
}

extern "C" const int inputs_per_offset = kStretch;

// Rounds the rows of `matrix`, which is (outputs, inputs). The results start as zeros. `remainders` may be
// null.
extern "C" void round_weights(const float* matrix, int64_t outputs, int64_t inputs, int8_t* values,
                              int32_t* offsets, float* scales, float* gains, int16_t* remainders) {
  for (const float* row = matrix; row < matrix + outputs * inputs; row += inputs) {
    for (int64_t i = 0; i < inputs; ++i) gains[i] += row[i] * row[i];
  }
  for (int64_t i = 0; i < inputs; ++i) gains[i] = std::pow(gains[i] / outputs + 1e-20f, 0.25f);
  std::vector<float> balanced(inputs);
  float* row = balanced.data();
  for (int64_t output = 0; output < outputs; ++output) {
    for (int64_t i = 0; i < inputs; ++i) row[i] = matrix[output * inputs + i] / (gains[i] * kGroup);
    for (int64_t group = 0; group < inputs; group += kGroup) Rotate(row + group);
    int64_t panel = output / kPanel, column = output % kPanel;
    float scale = scales[output] = Scale(row, inputs, kMostWeight);
    for (int64_t first = 0; first < inputs; first += kStretch) {
      Floats total = {};
      for (int64_t i = first; i < first + kStretch; i += kLanes) {
        Floats exact = Load(row + i) / scale, rounded = ToFloats(Round(exact));
        Bytes bytes = LowBytes(Round(exact));
        total += rounded;
        for (int four = 0; four < kLanes; four += 4) {
          int8_t* to = values + (panel * inputs + i + four) * kPanel + 4 * column;
          std::memcpy(to, reinterpret_cast<int8_t*>(&bytes) + four, 4);
        }
        if (!remainders) continue;
        Ints remainder = Round((exact - rounded) * kRemainderSteps);
        Store(remainders + output * inputs + i, LowShorts(remainder));
      }
      offsets[(panel * inputs + first) / kStretch * kPanel + column] = Offset(total);
    }
  }
}

struct Weights {
  const int8_t* values;
  const int32_t* offsets;
  const float *scales, *gains;
  int64_t inputs, outputs;
};

// Returns the scale, which is NaN if any input is.
inline float RoundGroup(const float* x, const float* gains, uint8_t* bytes) {
  float gained[kGroup];
  for (int i = 0; i < kGroup; ++i) gained[i] = x[i] * gains[i];
  Rotate(gained);
  float scale = Scale(gained, kGroup, kZero - 1);
  for (int i = 0; i < kGroup; i += kLanes)
    Store(bytes + i, LowBytes(Round(Load(gained + i) * (1 / scale)) + kZero));
  return scale + 0 * gained[0];
}

// The rows of a product's left side, in bytes. Rows of zeros, such as padding, are left out.
struct Inputs {
  std::vector<int64_t> rows;
  std::unique_ptr<uint8_t[]> bytes;
  std::vector<float> scales;

  // `skip` is called with each row that is left out.
  template <typename Skip>
  Inputs(ffi::ThreadPool& pool, const float* x, int64_t count, const Weights& w, Skip skip) {
    int64_t width = w.inputs;
    std::vector<int64_t> places(count, -1);
    for (int64_t row = 0; row < count; ++row) {
      if (!IsZero(x + row * width, width)) places[row] = rows.size(), rows.push_back(row);
    }
    bytes.reset(new uint8_t[rows.size() * width]);
    scales.resize(rows.size() * width / kGroup);
    ParallelFor(pool, count, 16 * count * width, [&](int64_t row) {
      if (places[row] < 0) return skip(row);
      for (int64_t group = 0; group < width; group += kGroup) {
        int64_t to = places[row] * width + group;
        scales[to / kGroup] = RoundGroup(x + row * width + group, w.gains + group, &bytes[to]);
      }
    });
  }
};

// The products of kRows rows from `first` on with the columns of one tile. Meanwhile it fetches a quarter of
// a panel from `ahead` on, so that the next panel need not wait for memory.
template <int kRows>
void MultiplyTile(const Inputs& x, int64_t first, const Weights& w, int64_t column, const int8_t* ahead,
                  float* y) {
  int64_t start = column / kPanel * w.inputs, inset = column % kPanel;
  const int8_t* values = w.values + start * kPanel + 4 * inset;
  const int32_t* offsets = w.offsets + start / kStretch * kPanel + inset;
  const uint8_t* bytes = &x.bytes[first * w.inputs];
  Floats totals[kRows][kTileVectors] = {};
  for (int64_t input = 0; input < w.inputs; input += kStretch, offsets += kPanel) {
    Sums sums[kRows][kTileVectors];
    UNROLLED for (int r = 0; r < kRows; ++r) {
      UNROLLED for (int v = 0; v < kTileVectors; ++v) sums[r][v] = Load<Sums>(offsets + v * kLanes);
    }
#pragma GCC unroll 1  // Unrolled, the sums would be reordered, and spill from the registers.
    for (int i = 0; i < kStretch; i += 4, bytes += 4, values += 4 * kPanel, ahead += kPanel) {
      Prefetch(ahead, kPanel);
      UNROLLED for (int r = 0; r < kRows; ++r) {
        Bits four = INTRINSIC(set1_epi32)(Load<int32_t>(bytes + r * w.inputs));
        UNROLLED for (int v = 0; v < kTileVectors; ++v) {
          sums[r][v] = DotFours(sums[r][v], four, Load<Bits>(values + 4 * v * kLanes));
        }
      }
    }
    UNROLLED for (int r = 0; r < kRows; ++r) {
      Floats scale = Splat(x.scales[uint64_t((first + r) * w.inputs + input) / kGroup]);
      UNROLLED for (int v = 0; v < kTileVectors; ++v) {
        totals[r][v] = MultiplyAdd(ToFloats(Widened(sums[r][v])), scale, totals[r][v]);
      }
    }
  }
  for (int r = 0; r < kRows; ++r) {
    for (int64_t v = 0, at = column; v < kTileVectors && at < w.outputs; ++v, at += kLanes) {
      StoreSome(y + x.rows[first + r] * w.outputs + at, w.outputs - at, totals[r][v] * Load(w.scales + at));
    }
  }
}

// y = x @ w, in the rows that `x` has kept. `finish` is called with each panel as soon as it is written.
template <typename Finish>
void Multiply(ffi::ThreadPool& pool, const Inputs& x, const Weights& w, float* y, Finish finish) {
  int64_t rows = x.rows.size(), panels = (w.outputs + kPanel - 1) / kPanel;
  // Fetching a weight from memory takes as long as a few rows' products with it.
  ParallelFor(pool, panels, (rows + 8) * w.inputs * w.outputs / 4, [&](int64_t panel) {
    const int8_t* next = w.values + std::min(panel + 1, panels - 1) * kPanel * w.inputs;
    for (int64_t first = 0, tile = 0; first < rows; first += kTileRows) {
      for (int64_t column = 0; column < kPanel; column += kTileVectors * kLanes, ++tile) {
        const int8_t* ahead = next + tile % 4 * kPanel * w.inputs / 4;
        WithConstant<kTileRows>(rows - first, [&](auto size) {
          MultiplyTile<size>(x, first, w, panel * kPanel + column, ahead, y);
        });
      }
    }
    finish(panel);
  });
}
