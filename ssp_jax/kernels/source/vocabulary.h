// The output layer's logits, a row of which is too long to be read often. Each panel of a row is summed up
// while it is still in the cache, and later passes read only the panels that matter.
#pragma once

#include <vector>

#include "dense.h"

inline int64_t PanelSize(int64_t panel, int64_t vocab) {
  return std::min<int64_t>(vocab - panel * kPanel, kPanel);
}

// Writes the `count` tokens with the greatest `score(token)` into `best`, the earlier of equals first. No
// score exceeds its panel's peak. Only finite scores count, and any places left get the token 0.
template <typename Score>
void FindBest(Score score, std::vector<float> peaks, int64_t vocab, int64_t count, int32_t* best) {
  std::vector<float> kept(count, -INFINITY);
  std::fill_n(best, count, 0);
  for (float peak; (peak = Peak(peaks.data(), peaks.size())) > -INFINITY && peak >= kept.back();) {
    int64_t panel = std::find(peaks.begin(), peaks.end(), peak) - peaks.begin();
    peaks[panel] = -INFINITY;
    for (int64_t token = panel * kPanel, end = token + PanelSize(panel, vocab); token < end; ++token) {
      float own = score(token);
      auto beats = [&](int64_t i) { return own > kept[i] || (own == kept[i] && token < best[i]); };
      if (!beats(count - 1)) continue;
      int64_t place = count - 1;
      for (; place > 0 && beats(place - 1); --place) {
        kept[place] = kept[place - 1], best[place] = best[place - 1];
      }
      kept[place] = own, best[place] = token;
    }
  }
}

// One row of estimated logits. Each panel has its peak, and the sum of exp(logit - peak).
struct Estimates {
  float *logits, *peaks, *sums;
  int64_t vocab, panels;

  void SumUp(int64_t panel) const {
    const float* own = logits + panel * kPanel;
    int64_t size = PanelSize(panel, vocab);
    float peak = peaks[panel] = Peak(own, size);
    Floats total = {};
    for (int64_t i = 0; i < size; i += kLanes) total += Exp(LoadSome(own + i, size - i, -INFINITY) - peak);
    sums[panel] = Sum(total);
  }

  void AddBias(int64_t panel, const float* bias) const {
    for (int64_t i = panel * kPanel, end = i + PanelSize(panel, vocab); i < end; i += kLanes)
      StoreSome(logits + i, end - i, LoadSome(logits + i, end - i, 0) + LoadSome(bias + i, end - i, 0));
    SumUp(panel);
  }

  // Computes the best few again from the float32 `table`. They are the ones that a search takes, and most of
  // the softmax's sum.
  void Refine(const float* state, int64_t width, const float* table, const float* bias) const {
    int32_t best[8];
    auto estimate = [&](int64_t token) { return logits[token]; };
    FindBest(estimate, {peaks, peaks + panels}, vocab, std::size(best), best);
    for (int32_t token : best) Prefetch(table + token * width, width);
    for (int32_t token : best) {
      Floats products = {};
      for (int64_t i = 0; i < width; i += kLanes)
        products = MultiplyAdd(Load(state + i), Load(table + token * width + i), products);
      logits[token] = Sum(products) + bias[token];
      SumUp(token / kPanel);
    }
  }

  float Normaliser() const {
    float peak = Peak(peaks, panels);
    Floats total = {};
    for (int64_t i = 0; i < panels; i += kLanes)
      total += LoadSome(sums + i, panels - i, 0) * Exp(LoadSome(peaks + i, panels - i, -INFINITY) - peak);
    return peak + std::log(Sum(total));
  }
};
