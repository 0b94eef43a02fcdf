"""Rows are reused, outputs outgrow their cache and jobs come late, and no result may show it."""

import dataclasses
import re

import jax
import numpy as np
import pytest

from ssp_jax.checkpoints.model_folder import Model, ModelCard
from ssp_jax.config.model import ModelConfig
from ssp_jax.inference import compiled
from ssp_jax.inference.backend import ScoreJob, SearchJob
from ssp_jax.inference.pool import Pool
from ssp_jax.inference.scheduler import jax_backends
from ssp_jax.inference.tasks import TaskLoop, gather
from ssp_jax.search.beam import BeamConfig
from ssp_jax.search.patterns import PatternCompiler
from ssp_jax.terms import hints
from tests.table_backend import lossless_vocabulary

pytestmark = pytest.mark.sharded

VOCABULARY = lossless_vocabulary()
SYMBOLS = VOCABULARY.symbols


@pytest.fixture(scope="module")
def model():
    config = ModelConfig(
        width=16, ffn_width=16, heads=2, encoder_layers=1, decoder_layers=1, output_bias=True
    )
    card, rng = ModelCard(config, VOCABULARY, ()), np.random.default_rng(0)
    params = {
        n: rng.normal(0, 0.4, s.shape).astype(np.float32) for n, s in card.architecture().shapes.items()
    }
    params["output_bias"][SYMBOLS.end] = -20  # So that every output runs to its own limit.
    return Model(card, params)


def backends(model, batch_size):
    return jax_backends([model], PatternCompiler(VOCABULARY.pieces, lambda _: []), "float32", batch_size)


@pytest.fixture(scope="module")
def new_backend(model):
    return backends(model, 1)


def jobs_of(lengths):
    rng, config = np.random.default_rng(0), BeamConfig(SYMBOLS.start, SYMBOLS.end, 2)
    return [SearchJob([hints.plain(rng.integers(20, 200, n).tolist(), SYMBOLS)], n, config) for n in lengths]


def test_a_sentence_gets_the_same_output_alone_as_among_others(new_backend):
    jobs = jobs_of(np.random.default_rng(0).integers(1, 26, 20).tolist())
    together = TaskLoop(new_backend()).run(gather(jobs))
    assert [len(found[0].ids) for found in together] == [job.limit for job in jobs]
    assert max(job.limit for job in jobs) > 48  # What the narrowest search has room for.
    for job, (best, *_) in zip(jobs, together, strict=True):
        alone, *_ = TaskLoop(new_backend()).run(job)
        assert (best.ids, best.score) == (alone.ids, pytest.approx(alone.score, rel=1e-5))


def test_devices_search_without_a_collective(new_backend):
    TaskLoop(new_backend()).run(gather(jobs_of([3] * 4)))
    (_, mesh, *_), program = next(reversed(compiled.search._compiled.items()))
    assert mesh.size == jax.local_device_count()
    assert re.search(r" while\(", program.as_text())
    assert not re.search(r"all-(reduce|gather|to-all)|reduce-scatter|collective-", program.as_text())


def test_a_long_sentence_does_not_starve_while_short_ones_keep_coming(new_backend):
    loop, (long, *short) = TaskLoop(new_backend()), jobs_of([40, *[2] * 60])
    for job in short[:8]:
        loop.start(job)
    loop.step()
    late = loop.start(long)
    for job in short[8:]:
        loop.start(job)
        loop.step()
    assert late.done
    assert late.result[0].ids == TaskLoop(new_backend()).run(long)[0].ids


def test_a_search_that_has_not_started_lets_a_later_job_of_one_pass_go_first(new_backend):
    backend, (search,) = new_backend(), jobs_of([2])
    backend.add(search)
    backend.add(score := ScoreJob(search.sources, search.sources[0].ids[:1]))
    assert [job for _ in range(4) for job, _ in backend.step()] == [score, search]


def test_a_cancelled_job_is_never_searched(new_backend):
    backend, (kept, dropped) = new_backend(), jobs_of([2, 3])
    backend.add(kept)
    backend.add(dropped)
    backend.cancel(dropped)
    assert [job for _ in range(3) for job, _ in backend.step()] == [kept]


def test_sentences_that_move_to_a_wider_and_then_a_smaller_pool_keep_their_outputs(
    model, new_backend, monkeypatch
):
    moves, adopt = [], Pool._adopt_owners
    monkeypatch.setattr(
        Pool, "_adopt_owners", lambda new, old: moves.append((new.width, len(new.owners))) or adopt(new, old)
    )
    devices = jax.local_device_count()
    jobs = jobs_of([*(1 + i % 16 for i in range(12 * devices)), 33])
    together = TaskLoop(backends(model, 8)()).run(gather(jobs))
    assert moves[0][0] == 64
    assert moves[-1][1] <= 2 * devices
    for job, (best, *_) in zip(jobs, together, strict=True):
        assert best.ids == TaskLoop(new_backend()).run(job)[0].ids


def test_two_readings_of_one_model_give_what_two_models_with_a_reading_each_do(model):
    lengths = [*(1 + i % 16 for i in range(3 * jax.local_device_count())), 33]
    jobs = [
        dataclasses.replace(job, sources=[*job.sources, hints.plain([30 + job.length] * 2, SYMBOLS)])
        for job in jobs_of(lengths)
    ]
    pair = jax_backends([model] * 2, PatternCompiler(VOCABULARY.pieces, lambda _: []), "float32", 2)
    wanted = TaskLoop(pair()).run(gather(jobs))
    readings = (dataclasses.replace(job, shares=(0.5, 0.5)) for job in jobs)
    found = TaskLoop(backends(model, 2)()).run(gather(readings))
    for (own, *_), (other, *_) in zip(found, wanted, strict=True):
        assert (own.ids, own.score) == (other.ids, pytest.approx(other.score, rel=1e-5))
