// The kernels as XLA calls them. The Python function of the same name gives each one's shapes.
#include "ancestors.h"
#include "attention.h"
#include "dense.h"
#include "vocabulary.h"

using Any = ffi::AnyBuffer;
using F16 = ffi::Buffer<ffi::F16>;
using F32 = ffi::Buffer<ffi::F32>;
using S32 = ffi::Buffer<ffi::S32>;
using S8 = ffi::Buffer<ffi::S8>;
using Pred = ffi::Buffer<ffi::PRED>;

static ffi::Error Dense(ffi::ThreadPool pool, F32 x, S8 values, S32 offsets, F32 scales, F32 gains,
                        ffi::Result<F32> y) {
  int64_t inputs = x.dimensions().back(), rows = x.element_count() / inputs;
  Weights weights{
      values.typed_data(),   offsets.typed_data(), scales.typed_data(), gains.typed_data(), inputs,
      y->dimensions().back()};
  Inputs kept(pool, x.typed_data(), rows, weights, [&](int64_t row) {
    std::fill_n(y->typed_data() + row * weights.outputs, weights.outputs, 0.f);
  });
  Multiply(pool, kept, weights, y->typed_data(), [](int64_t) {});
  return ffi::Error::Success();
}

static ffi::Error ScreenedLogits(ffi::ThreadPool pool, F32 states, S8 values, S32 offsets, F32 scales,
                                 F32 gains, F32 table, F32 bias, ffi::Result<F32> logits,
                                 ffi::Result<F32> peaks, ffi::Result<F32> normalisers) {
  int64_t vocab = table.dimensions()[0], width = table.dimensions()[1], panels = peaks->dimensions().back();
  Weights weights{
      values.typed_data(), offsets.typed_data(), scales.typed_data(), gains.typed_data(), width, vocab};
  Inputs x(pool, states.typed_data(), normalisers->element_count(), weights, [&](int64_t row) {
    std::fill_n(peaks->typed_data() + row * panels, panels, -INFINITY);
    normalisers->typed_data()[row] = -INFINITY;
  });
  std::vector<float> sums(peaks->element_count());
  auto estimates = [&, all = logits->typed_data(), tops = peaks->typed_data()](int64_t row) {
    return Estimates{all + row * vocab, tops + row * panels, &sums[row * panels], vocab, panels};
  };
  Multiply(pool, x, weights, logits->typed_data(), [&](int64_t panel) {
    for (int64_t row : x.rows) estimates(row).AddBias(panel, bias.typed_data());
  });
  ParallelFor(pool, x.rows.size(), x.rows.size() * vocab, [&](int64_t i) {
    int64_t row = x.rows[i];
    estimates(row).Refine(states.typed_data() + row * width, width, table.typed_data(), bias.typed_data());
    normalisers->typed_data()[row] = estimates(row).Normaliser();
  });
  return ffi::Error::Success();
}

static ffi::Error Likeliest(Pred allowed, F32 shares, F32 peaks, ffi::RemainingArgs logits,
                            ffi::Result<S32> best) {
  int64_t vocab = allowed.element_count(), panels = peaks.dimensions().back(), models = logits.size();
  int64_t count = best->dimensions().back();
  std::vector<const float*> each;
  for (int64_t model = 0; model < models; ++model) each.push_back(logits.get<F32>(model)->typed_data());
  for (int64_t row = 0; row < int64_t(peaks.element_count()) / panels; ++row) {
    auto mean = [&](int64_t token) {
      float sum = allowed.typed_data()[token] ? 0 : -INFINITY;
      for (int64_t model = 0; model < models; ++model)
        sum += shares.typed_data()[row * models + model] * each[model][row * vocab + token];
      return sum;
    };
    const float* own = peaks.typed_data() + row * panels;
    FindBest(mean, {own, own + panels}, vocab, count, best->typed_data() + row * count);
  }
  return ffi::Error::Success();
}

template <typename Stored>
static ffi::Error AttentionTo(ffi::ThreadPool pool, F32 queries, Any keys, Any values, F32 bias,
                              ffi::Result<F32> mixed, ffi::Result<F32> weights) {
  auto shape = keys.dimensions();
  int64_t rows = shape[0], heads = shape[1], width = shape[2], slots = shape[3],
          count = queries.dimensions()[1];
  int64_t bias_heads = bias.dimensions()[1];
  ParallelFor(pool, rows * heads, 2 * (count + 8) * keys.element_count(), [&](int64_t i) {
    int64_t row = i / heads, head = i % heads;
    for (int64_t first = 0; first < count; first += kQueriesAtOnce) {
      int64_t query = ((row * count + first) * heads + head) * width;
      Head<Stored> part{queries.typed_data() + query,
                        keys.reinterpret_data<Stored>() + i * width * slots,
                        values.reinterpret_data<Stored>() + i * width * slots,
                        bias.typed_data() + ((row * bias_heads + head % bias_heads) * count + first) * slots,
                        mixed->typed_data() + query,
                        weights->typed_data() + (i * count + first) * slots,
                        width,
                        slots,
                        heads * width};
      WithConstant<kQueriesAtOnce>(count - first, [&](auto size) { Attend<size>(part); });
    }
  });
  return ffi::Error::Success();
}

static ffi::Error Attention(ffi::ThreadPool pool, F32 queries, Any keys, Any values, F32 bias,
                            ffi::Result<F32> mixed, ffi::Result<F32> weights) {
  auto attention = keys.element_type() == ffi::F16 ? AttentionTo<Half> : AttentionTo<float>;
  return attention(pool, queries, keys, values, bias, mixed, weights);
}

static ffi::Error AttentionToAncestors(ffi::ThreadPool pool, F32 queries, F16 keys, F16 values, S32 slots,
                                       S32 counts, F32 bias, ffi::Result<F32> mixed) {
  auto shape = keys.dimensions();
  int64_t heads = shape[2], width = shape[3], size = heads * width;
  int64_t beams = slots.dimensions()[1], length = slots.dimensions()[2], bias_heads = bias.dimensions()[1];
  ParallelFor(pool, counts.element_count(), 4 * keys.element_count(), [&](int64_t i) {
    int64_t row = i / beams;
    AttendToAncestors({queries.typed_data() + i * size, keys.typed_data() + row * shape[1] * size,
                       values.typed_data() + row * shape[1] * size, slots.typed_data() + i * length,
                       bias.typed_data() + row * bias_heads * length, mixed->typed_data() + i * size,
                       std::min<int64_t>(counts.typed_data()[i], length), heads, width,
                       bias_heads == 1 ? 0 : length});
  });
  return ffi::Error::Success();
}

static auto Threaded() { return ffi::Ffi::Bind().Ctx<ffi::ThreadPool>(); }
static auto WithWeights() { return Threaded().Arg<F32>().Arg<S8>().Arg<S32>().Arg<F32>().Arg<F32>(); }

XLA_FFI_DEFINE_HANDLER_SYMBOL(ssp_dense, Dense, WithWeights().Ret<F32>());
XLA_FFI_DEFINE_HANDLER_SYMBOL(ssp_screened_logits, ScreenedLogits,
                              WithWeights().Arg<F32>().Arg<F32>().Ret<F32>().Ret<F32>().Ret<F32>());
XLA_FFI_DEFINE_HANDLER_SYMBOL(ssp_likeliest, Likeliest,
                              ffi::Ffi::Bind().Arg<Pred>().Arg<F32>().Arg<F32>().RemainingArgs().Ret<S32>());
XLA_FFI_DEFINE_HANDLER_SYMBOL(ssp_attention, Attention,
                              Threaded().Arg<F32>().Arg<Any>().Arg<Any>().Arg<F32>().Ret<F32>().Ret<F32>());
XLA_FFI_DEFINE_HANDLER_SYMBOL(
    ssp_attention_to_ancestors, AttentionToAncestors,
    Threaded().Arg<F32>().Arg<F16>().Arg<F16>().Arg<S32>().Arg<S32>().Arg<F32>().Ret<F32>());
