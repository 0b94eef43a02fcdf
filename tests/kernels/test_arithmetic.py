"""Each kernel against NumPy. test_builds.py runs this file again for older CPUs."""

import jax
import numpy as np
import pytest

from ssp_jax.kernels.attention import attention, attention_to_ancestors
from ssp_jax.kernels.dense import QuantizedKernel
from ssp_jax.kernels.vocabulary import QuantizedTable, ScreenedLogProbs

multiply = jax.jit(QuantizedKernel.multiply)
screen = jax.jit(QuantizedTable.log_probs)


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("rows", [1, 7, 64])
def test_a_product_is_within_the_error_of_rounding(rows):
    x, matrix = normal(rows, 384), normal(384, 512) * np.exp(normal(512))
    assert 1e-3 < error(multiply(QuantizedKernel.of(matrix), x), x @ matrix) < 0.02


def test_large_inputs_with_small_weights_do_not_drown_the_others():
    sizes = np.exp(normal(384))
    x, matrix = normal(7, 384) * sizes, normal(384, 512) / sizes[:, None]
    steps = np.abs(matrix).max(0) / 127
    of_weights_alone = error(x @ (np.round(matrix / steps) * steps), x @ matrix)
    assert error(multiply(QuantizedKernel.of(matrix), x), x @ matrix) < of_weights_alone / 2


@pytest.mark.parametrize("kept", [[0], [0, 2], [0, 2, 64, 66], [1, 3, 5, 7, 100]])
def test_inputs_that_match_their_weights_do_not_overflow(kept):
    x = np.float32(np.isin(np.arange(384) % 128, kept))[None]  # Rotated, many are equally large.
    signs = np.resize(np.float32([1, -1]), 384)
    found = multiply(QuantizedKernel.of(x.T * signs), x)
    np.testing.assert_allclose(found[0], signs * x.sum(), rtol=0.04)


def test_a_row_times_itself_does_not_overflow():
    x = normal(384, 384)
    found = multiply(QuantizedKernel.of(x.T), x)
    np.testing.assert_allclose(np.diag(found), (x * x).sum(1), rtol=0.01)


def test_an_outlier_does_not_drown_the_other_inputs_of_its_group():
    x, matrix = normal(7, 384), normal(384, 512)
    x[:, ::128] = 30
    steps = 30 / 84  # The fewest that any CPU uses.
    unrotated = error(np.round(x / steps) * steps @ matrix, x @ matrix)
    assert error(multiply(QuantizedKernel.of(matrix), x), x @ matrix) < unrotated / 2


def test_a_row_does_not_depend_on_the_others_to_the_last_bit():
    x, kernel = normal(13, 384), QuantizedKernel.of(normal(384, 384))
    x[[2, 3]], x[5, 9] = 0, np.nan
    together = np.asarray(multiply(kernel, x))
    np.testing.assert_array_equal(together, np.concatenate([multiply(kernel, row[None]) for row in x]))
    assert not together[[2, 3]].any()
    assert np.isnan(together).any(1).tolist() == [row == 5 for row in range(13)]


def test_the_remainders_restore_the_matrix():
    matrix = normal(384, 512)
    matrix[:, 3] = matrix[5] = 0
    np.testing.assert_allclose(QuantizedKernel.of(matrix).exact(), matrix, atol=1e-6)


def test_the_best_logits_are_exact_and_all_others_are_near():
    table, states, bias = normal(1003, 384) / 5, normal(5, 384), normal(1003)
    exact = np.asarray(jax.nn.log_softmax(states @ table.T + bias))
    errors = np.asarray(screen(QuantizedTable.of(table), states, bias).whole()) - exact
    of_best = np.take_along_axis(errors, np.argsort(-exact)[:, :5], 1)
    np.testing.assert_allclose(of_best - of_best[:, :1], 0, atol=1e-4)
    assert abs(of_best).max() < 0.02 < abs(errors).max() < 0.4


@pytest.mark.parametrize(("queries", "slots", "width", "bias_heads"), [(5, 70, 64, 3), (7, 9, 20, 1)])
@pytest.mark.parametrize("stored", [np.float32, np.float16])
def test_attention_reads_the_visible_keys(queries, slots, width, bias_heads, stored):
    q, keys, values = (
        normal(2, queries, 3 * width) / 4,
        normal(2, 3, width, slots).astype(stored),
        normal(2, 3, slots, width).astype(stored),
    )
    bias = normal(2, bias_heads, queries, slots)
    bias[0, ..., slots // 2 :] = bias[1, ..., 1:4] = bias[1, :, 2] = -1e9
    scores = np.einsum("rqhd,rhdk->rhqk", q.reshape(2, queries, 3, width), keys) + bias
    weights = np.array(jax.nn.softmax(scores))
    weights[1, :, 2] = 0
    mixed = np.einsum("rhqk,rhkd->rqhd", weights, values).reshape(q.shape)
    for found, expected in zip(jax.jit(attention)(q, keys, values, bias), (mixed, weights), strict=True):
        np.testing.assert_allclose(found, expected, atol=2e-5)


@pytest.mark.parametrize(("width", "bias_heads"), [(64, 3), (20, 1)])
def test_a_beam_attends_to_its_own_slots_alone(width, bias_heads):
    queries, bias = normal(2, 2, 3, width) / 4, normal(2, bias_heads, 21)
    keys, values = normal(2, 2, 42, 3, width).astype(np.float16)
    slots = np.random.default_rng(0).integers(42, size=(2, 2, 21), dtype=np.int32)
    counts = np.array([[21, 0], [1, 18]], np.int32)
    found = jax.jit(attention_to_ancestors)(queries.reshape(2, 2, -1), keys, values, slots, counts, bias)
    assert not found[0, 1].any()
    for row, beam in np.argwhere(counts):
        own = slots[row, beam, : counts[row, beam]]
        scores = np.einsum("hd,thd->ht", queries[row, beam], keys[row, own]) + bias[row, :, : len(own)]
        expected = np.einsum("ht,thd->hd", jax.nn.softmax(scores), values[row, own].astype(np.float32))
        np.testing.assert_allclose(found[row, beam], expected.ravel(), atol=2e-5)


@pytest.mark.parametrize("shares", [[1.0], [0.25, 0.75]])
def test_the_likeliest_allowed_tokens_of_a_mean_come_in_order(shares):
    table, allowed = normal(1003, 384) / 5, normal(1003) > 1
    table[500:] = table[:503]  # Ties.
    each = [screen(QuantizedTable.of(table), x, np.zeros(1003)) for x in normal(len(shares), 2, 3, 384)]
    mean = ScreenedLogProbs.mean(each, np.float32(shares))
    expected = sum(share * np.asarray(own.whole()) for share, own in zip(shares, each, strict=True))
    best = jax.vmap(lambda row: row.likeliest(allowed, 5))(mean)
    np.testing.assert_array_equal(
        best, np.argsort(-np.where(allowed, expected, -np.inf), stable=True)[..., :5]
    )
    np.testing.assert_allclose(mean.at(best), np.take_along_axis(expected, np.asarray(best), -1), atol=1e-5)


def test_padding_reads_as_zeros_and_a_nan_stays_one():
    states = normal(3, 384)
    states[0], states[1, 7] = 0, np.nan
    found = screen(QuantizedTable.of(normal(1003, 384)), states, normal(1003))
    padding, poisoned, real = np.asarray(found.whole())
    assert not padding.any()
    assert np.isnan(poisoned).all()
    assert found.likeliest(np.ones(1003, bool), 1).tolist() == [[0], [0], [real.argmax()]]
