// Passes over one row of scores, which has one for each token of the vocabulary.
#pragma once

#include <vector>

#include "simd.h"

// Writes the `count` best tokens into `best`, the earlier of equals first. Only finite scores of `allowed`
// tokens count, or of all if that is null. Any places left get the token 0.
inline void FindBest(const float* scores, int64_t vocab, const bool* allowed, int64_t count, int32_t* best) {
  std::vector<float> kept(count, -INFINITY);
  std::fill_n(best, count, 0);
  for (int64_t block = 0; block < vocab; block += kLanes) {
    if (!AnyAbove(LoadSome(scores + block, vocab - block, -INFINITY), kept.back())) continue;
    for (int64_t token = block; token < std::min(block + kLanes, vocab); ++token) {
      if (!(scores[token] > kept.back()) || (allowed && !allowed[token])) continue;
      int64_t place = count - 1;
      for (; place > 0 && scores[token] > kept[place - 1]; --place) {
        kept[place] = kept[place - 1], best[place] = best[place - 1];
      }
      kept[place] = scores[token], best[place] = token;
    }
  }
}

// Turns estimated logits into log-probabilities. The best few, which are the ones that a search takes and
// most of the softmax's sum, are computed again from the float32 `table`.
inline void RefineAndNormalise(float* logits, int64_t vocab, const float* state, int64_t width,
                               const float* table, const float* bias) {
  for (int64_t token = 0; token < vocab; ++token) logits[token] += bias[token];
  int32_t best[8];
  FindBest(logits, vocab, nullptr, std::size(best), best);
  float most = -INFINITY;
  for (int32_t token : best) {
    Floats sums = {};
    for (int64_t i = 0; i < width; i += kLanes)
      sums = MultiplyAdd(Load(state + i), Load(table + token * width + i), sums);
    logits[token] = Sum(sums) + bias[token];
    most = std::max(most, logits[token]);
  }
  Floats sums = {};
  for (int64_t i = 0; i < vocab; i += kLanes) sums += Exp(LoadSome(logits + i, vocab - i, -INFINITY) - most);
  float normaliser = most + std::log(Sum(sums));
  for (int64_t token = 0; token < vocab; ++token) logits[token] -= normaliser;
}
