"""The `base` programs lower for accelerators over a sharded mesh. Nothing is compiled or run there."""

import jax
import numpy as np
import pytest
from jax.sharding import AbstractMesh, AxisType

from ssp_jax.config.loading import load_config
from ssp_jax.inference import compiled
from ssp_jax.model.architecture import Architecture
from ssp_jax.model.rows import Source
from ssp_jax.model.sharding import replicated, row_sharding
from ssp_jax.search.beam import BeamConfig, Pieces
from ssp_jax.search.patterns import PatternCompiler, stack_constraints
from ssp_jax.training.batches import BatchShape
from ssp_jax.training.dry_run import abstract_batches
from ssp_jax.training.packing import Widths
from ssp_jax.training.step import abstract_state, jit_train_step
from tests.toy import SYMBOLS

PLATFORMS = ("tpu", "cuda")
MESH = AbstractMesh((2, 2, 2), ("data", "fsdp", "tensor"), (AxisType.Auto,) * 3)
ROWS = AbstractMesh((8, 1, 1), MESH.axis_names, MESH.axis_types)
CONFIG = load_config("base", {"model.encoder_layers": 1, "model.decoder_layers": 1})  # The others are alike.
VOCAB = 32_000


@pytest.fixture(scope="module")
def base():
    return Architecture(CONFIG.model, VOCAB, SYMBOLS, "bfloat16")


def placed(tree, sharding):
    return jax.tree.map(lambda x: jax.ShapeDtypeStruct(x.shape, x.dtype, sharding=sharding), tree)


def test_the_step_lowers(base):
    batches = abstract_batches(BatchShape.of(CONFIG.batch, Widths(128, 128)), MESH)
    export = jax.export.export(jit_train_step(base, CONFIG, MESH), platforms=PLATFORMS)
    exported = export(abstract_state(base, MESH), batches)
    assert (exported.platforms, exported.nr_devices) == (PLATFORMS, 8)
    module = exported.mlir_module()
    assert '[{"fsdp"}, {"tensor"}]' in module
    assert '{"data", "fsdp"}' in module
    assert "xbf16>" in module


def test_the_beam_search_lowers_with_its_constraints(base):
    rows, width = 16, 32
    ids = np.zeros((rows, width), np.int32)
    token_bytes = PatternCompiler([b"a"] * VOCAB, lambda _: []).token_bytes
    constraints = stack_constraints([((), [])] * rows, width)
    static = (base,), BeamConfig(SYMBOLS.start, SYMBOLS.end, 5), 2 * width
    memory = compiled.encode.jitted(ROWS, base).eval_shape(base.shapes, Source(ids, ids, ids, ids))
    arrivals = compiled.Arrivals([memory], *[ids[:, 0]] * 3, constraints, np.tile(ids, 2))
    params, pieces = [base.shapes], Pieces(np.ones(VOCAB, bool), token_bytes)
    pool = compiled.start.jitted(ROWS, *static).eval_shape(params, arrivals)
    exported = jax.export.export(compiled.search.jitted(ROWS, *static), platforms=PLATFORMS)(
        *placed((params, np.ones(1, np.float32), pieces), replicated(ROWS)),
        *placed((pool, arrivals, ids[:, 0], ids[:8, 0]), row_sharding(ROWS)),
    )
    assert (exported.platforms, exported.nr_devices) == (PLATFORMS, 8)
    assert "xbf16>" in exported.mlir_module()
