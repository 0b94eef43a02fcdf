"""The search on a table of probabilities, with no network."""

import functools
import itertools
import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from ssp_jax.search.beam import BeamConfig, Pieces, advance, begin
from ssp_jax.search.patterns import PatternCompiler, Requirement, Spelling, stack_constraints
from ssp_jax.search.sampling import Sampling
from ssp_jax.search.top_k import DenseLogProbs

PIECES = [b"", b" a", b" b", b"b", b" ab"]  # Id 0 starts and ends a sentence.
COMPILER = PatternCompiler(PIECES, encode=lambda _: [])
LIMIT = 4
WIDE = 64  # Beams for every output of three pieces. Forcing compares all their candidates in pairs.


def random_tables(seed, rows, vocab=5):
    """The next token's log-probabilities given the last two, so that a wrong parent beam shows."""
    return np.log(np.random.default_rng(seed).dirichlet(np.ones(vocab), (rows, vocab, vocab))).astype(
        np.float32
    )


@functools.partial(jax.jit, static_argnums=0)
def search(config, tables, limits, forcing=None, alignment=None, length_budget=LIMIT, prefixes=None):
    constraints, token_bytes = forcing or (None, None)
    rows, vocab = jnp.arange(len(tables))[:, None], tables.shape[-1]

    def step(previous, tokens, parents, time):
        focus = jnp.zeros(1) if alignment is None else alignment[time[0]]
        return (
            DenseLogProbs(tables[rows, previous[rows, parents], tokens]),
            jnp.broadcast_to(focus, (*tokens.shape, 1)),
            tokens,
        )

    cache = jnp.zeros((len(tables), config.beams), int)
    started = begin(
        config,
        LIMIT + 1,
        limits,
        jnp.minimum(limits, length_budget),
        jnp.arange(len(tables)),
        constraints,
        prefixes,
    )
    return advance(step, cache, started, Pieces(jnp.arange(vocab) > 0, token_bytes), config)[0].finished


def one_of(*spellings, **options):
    return Requirement(tuple(Spelling(s) if isinstance(s, str) else s for s in spellings), **options)


def forcing(requirements, forbidden=(), rows=1):
    return (
        stack_constraints([(requirements, COMPILER.states(requirements, forbidden))] * rows, 1),
        COMPILER.token_bytes,
    )


def exhaustive(table, limit, penalty):
    def score(ids):
        padded = (0, 0, *ids, 0)
        return sum(table[padded[i : i + 3]] for i in range(len(ids) + 1)) / (len(ids) + 1) ** penalty

    outputs = (ids for n in range(1, limit + 1) for ids in itertools.product(range(1, 5), repeat=n))
    return sorted(((score(ids), ids) for ids in outputs), reverse=True)


def best(found, row, n=0):
    return tuple(found.ids[row, n, : found.lengths[row, n]].tolist())


def text(ids):
    return " " + b"".join(PIECES[i] for i in ids).decode().lstrip()


@pytest.mark.parametrize(("penalty", "lookahead"), [(0.0, 1), (1.0, LIMIT)])
def test_a_wide_beam_equals_exhaustive_search(penalty, lookahead):
    tables, limits = random_tables(0, rows=12), np.array([4, 3, 1] * 4)
    found = jax.device_get(search(BeamConfig(0, 0, 260, 4, penalty, lookahead), tables, limits))
    for row, (table, limit) in enumerate(zip(tables, limits, strict=True)):
        scores, outputs = zip(*exhaustive(table, limit, penalty)[:4], strict=True)
        assert tuple(best(found, row, n) for n in range(4)) == outputs
        np.testing.assert_allclose(found.scores[row, :4], scores, rtol=1e-5)


def test_length_beyond_the_budget_earns_no_rank():
    tables, limits = random_tables(5, rows=12), np.full(12, LIMIT)
    found = jax.device_get(search(BeamConfig(0, 0, 260, lookahead=LIMIT), tables, limits, length_budget=2))
    shortened = 0
    for row, table in enumerate(tables):
        totals = exhaustive(table, LIMIT, penalty=0)
        total, ids = max(totals, key=lambda each: each[0] / (min(len(each[1]), 2) + 1))
        assert best(found, row) == ids
        np.testing.assert_allclose(found.scores[row, 0], total / (len(ids) + 1), rtol=1e-5)
        shortened += len(ids) < len(exhaustive(table, LIMIT, penalty=1)[0][1])
    assert shortened


def table_of(*outputs):
    """All but these outputs are hopeless. Each comes with the log-probabilities of its tokens and its end."""
    table = np.full((1, 8, 8, 8), -50, np.float32)
    for ids, log_probs in outputs:
        for i, log_prob in enumerate(log_probs):
            table[0, *(0, 0, *ids, 0)[i : i + 3]] = log_prob
    return table


@pytest.mark.parametrize(
    ("lag", "prunes", "winner"), [(1.9, True, (2, 4)), (2.1, True, (1, 3)), (2.1, False, (2, 4))]
)
def test_pruning_drops_a_hypothesis_that_falls_two_nats_behind(lag, prunes, winner):
    table = table_of(((1, 3), (0, -3, 0)), ((2, 4), (-lag, 0, 0)))
    assert best(search(BeamConfig(0, 0, 3, prunes=prunes), table, np.array([LIMIT])), 0) == winner


@pytest.mark.parametrize(("rival", "is_kept"), [((2, 3, 4, 5), False), ((2, 6, 4, 5), True)])
def test_pruning_drops_a_hypothesis_whose_last_three_tokens_a_better_one_has(rival, is_kept):
    table = table_of(((1, 3, 4, 5), (0, 0, 0, 0, 0)), (rival, (-1, 0, 0, 0, 0)))
    found = search(BeamConfig(0, 0, 2, n_best=2, prunes=True), table, np.array([LIMIT]))
    assert best(found, 0) == (1, 3, 4, 5)
    assert (best(found, 0, 1) == rival) == is_kept


def test_one_beam_is_greedy_also_in_a_large_vocabulary():
    tables = random_tables(1, rows=3, vocab=130)
    tables[1, ..., 0] += 3  # Likely to end early.
    found = jax.device_get(search(BeamConfig(0, 0, 1), tables, np.full(3, LIMIT)))
    for row, table in enumerate(tables):
        ids = [0, 0, 1 + table[0, 0, 1:].argmax()]
        while len(ids) < LIMIT + 2 and (token := table[ids[-2], ids[-1]].argmax()):
            ids.append(token)
        assert best(found, row) == tuple(ids[2:])


@pytest.mark.parametrize("top_k", [None, 2])
def test_samples_follow_the_table_and_keep_their_true_scores(top_k):
    table, rows = random_tables(4, rows=1)[0], 4000
    config = BeamConfig(0, 0, 1, length_penalty=0.0, sampling=Sampling(top_k))
    found = jax.device_get(search(config, np.tile(table, (rows, 1, 1, 1)), np.full(rows, LIMIT)))

    chances = np.exp(table[0, 0, 1:])  # An output is never empty.
    chances[np.argsort(-chances)[top_k or 4 :]] = 0
    shares = np.bincount(found.ids[:, 0, 0], minlength=5)[1:] / rows
    np.testing.assert_allclose(shares, chances / chances.sum(), atol=0.025)
    scores = {ids: score for score, ids in exhaustive(table, LIMIT, 0)}
    np.testing.assert_allclose(
        found.scores[:, 0], [scores[best(found, row)] for row in range(rows)], rtol=1e-5
    )


def test_batched_equals_unbatched():
    tables, limits, config = random_tables(2, rows=8), np.array([4, 2, 4, 3, 1, 4, 4, 3]), BeamConfig(0, 0, 2)
    together = search(config, tables, limits)
    for row in range(8):
        alone = search(config, tables[row : row + 1], limits[row : row + 1])
        jax.tree.map(lambda a, b, row=row: np.testing.assert_array_equal(a[row], b[0]), together, alone)


@pytest.mark.parametrize(
    ("requirements", "forbidden", "pattern"),
    [
        ([one_of("ab")], [], r" ab\b"),  # Two spellings in pieces, and " abb" is another word.
        ([one_of(Spelling("ab", open_end=True))], [], r" ab"),
        ([one_of(Spelling("bb", open_start=True))], [], r"bb\b"),
        ([one_of(Spelling("b", sequel="ab"))], [], r" b\b.* ab\b"),
        ([one_of("a", count=2)], [], r" a\b.* a\b"),
        ([one_of("b a", "bb")], [], r" b a\b| bb\b"),
        ([one_of("a b"), one_of("b a")], [], r"(?=.* a b\b)(?=.* b a\b)"),
        ([one_of("a")], ["b b"], r"^(?!.* b b)(?=.* a\b)"),
    ],
)
def test_forcing_finds_the_best_output_that_has_the_terms(requirements, forbidden, pattern):
    tables, limits = random_tables(3, rows=6), np.full(6, LIMIT)
    terms = forcing(requirements, forbidden, rows=6)
    wide, narrow = (
        jax.device_get(search(BeamConfig(0, 0, n, 1, 0.0), tables, limits, terms)) for n in (WIDE, 2)
    )
    for row, table in enumerate(tables):
        assert best(wide, row) == next(
            ids for _, ids in exhaustive(table, LIMIT, 0) if re.search(pattern, text(ids))
        )
        assert re.search(pattern, text(best(narrow, row)))


def test_an_output_starts_with_its_rows_prefix_whose_terms_count():
    prefixes = [(), (2,), (1, 2), (4, 3, 2)]
    tables, padded = (
        random_tables(4, rows=4),
        np.array([[*p, *[-1] * (LIMIT + 1 - len(p))] for p in prefixes]),
    )
    terms = forcing([one_of("a")], rows=4)
    found = search(BeamConfig(0, 0, WIDE, 1, 0.0), tables, np.full(4, LIMIT), terms, prefixes=padded)
    for row, prefix in enumerate(prefixes):
        outputs = (ids for _, ids in exhaustive(tables[row], LIMIT, 0) if ids[: len(prefix)] == prefix)
        assert best(found, row) == next(ids for ids in outputs if re.search(r" a\b", text(ids)))


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_term_goes_where_attention_is_on_its_source(place):
    table = np.log(np.tile([1e-4, 0.98, 0.01, 1e-4, 1e-4], (1, 5, 5, 1)))
    terms = forcing([one_of("b", source_positions=(0,))])
    found = search(
        BeamConfig(0, 0, 4, lookahead=LIMIT),
        table,
        np.array([LIMIT]),
        terms,
        np.eye(LIMIT + 1)[place, :, None],
    )
    assert text(best(found, 0)).split() == ["b" if i == place else "a" for i in range(LIMIT)]


@pytest.mark.parametrize(("budget", "winner"), [(LIMIT, "a ab a b"), (2, "b")])
def test_beyond_the_budget_a_finished_output_does_not_wait_for_one_that_lacks_its_term(budget, winner):
    table = table_of(((2,), (-5, 0)), ((1, 4, 1, 2), (0, 0, 0, 0, 0)))[..., :5, :5, :5]
    config = BeamConfig(0, 0, 4, length_penalty=0.0)
    found = search(config, table, np.array([LIMIT]), forcing([one_of("b")]), length_budget=budget)
    assert text(best(found, 0)).strip() == winner


def test_a_term_can_be_spelt_if_its_first_letter_exists_only_after_a_space():
    assert [COMPILER.can_spell(text) for text in ("ab", "bb", "b a", "ba", "c")] == [
        True,
        True,
        True,
        False,
        False,
    ]
