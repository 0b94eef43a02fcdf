"""Starts or resumes a training run."""

import contextlib
import dataclasses
import logging
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import jax
from jax.sharding import Mesh

from ssp_jax.checkpoints.orbax_io import DamagedCheckpoint
from ssp_jax.checkpoints.run_folder import Progress, RunFolder
from ssp_jax.config.schema import flatten
from ssp_jax.errors import option, require
from ssp_jax.model.architecture import Architecture, compute_type
from ssp_jax.model.runtime import tune_runtime
from ssp_jax.model.sharding import make_mesh
from ssp_jax.storage import PathLike, absolute
from ssp_jax.training import hosts
from ssp_jax.training.batches import BatchShape
from ssp_jax.training.finetuning import adapted_params
from ssp_jax.training.lock import lock_run
from ssp_jax.training.loop import is_finished, run_loop
from ssp_jax.training.optimizer import TrainState, initial_state
from ssp_jax.training.packing import Widths
from ssp_jax.training.plan import Data, Plan
from ssp_jax.training.saving import restore_state
from ssp_jax.training.step import abstract_state, check_attention, state_shardings
from ssp_jax.training.validation import Validator

logger = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class TrainResult:
    steps: int
    best_step: int
    metrics: Mapping[str, float | None]  # The best checkpoint's validation figures.


def train(
    config: PathLike,
    *,
    data: Data,
    out: PathLike,
    init: PathLike | None = None,
    max_steps: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    profile: bool = False,
) -> TrainResult:
    """Trains a model into the folder `out`, or resumes the run that is there.

    On several hosts, each joins the others through `ssp_jax.training.cluster`, then makes the same call.

    Args:
        config: A preset's name or a YAML file.
        data: A folder from `prepare`, a list of them, or a mapping from each to its weight in the mix.
        out: The run's folder, which `Translator` opens.
        init: A model to start from.
        max_steps: Short for that override.
        overrides: Settings by dotted key, such as `{"ssp.gamma": 0}`.
        profile: Writes a JAX trace of five steps into the run's `tensorboard` folder.

    Raises:
        KeyboardInterrupt: After saving, if SIGTERM or Ctrl-C ended the run early.
    """
    tune_runtime()
    run = RunFolder(absolute(out))
    overrides = {**(overrides or {}), **({} if max_steps is None else {"max_steps": max_steps})}
    with hosts.as_one_of_many():
        with hosts.sharing_errors():
            plan = Plan.make(config, overrides, data, init)
            if hosts.is_first():
                _check_folder(run, plan)
        _check_hosts_agree(plan)
        progress = _train(plan, run, profile)
        logger.info("Training is complete after %d steps.", progress.step)
        best = progress.best_step or progress.step
        try:
            metrics = run.progress(best).metrics
        except DamagedCheckpoint as error:
            logger.warning("%s", error)
            metrics = {}
        else:
            logger.info("The model is step %d of %s.", best, out)
    return TrainResult(progress.step, best, metrics)


def _train(plan: Plan, run: RunFolder, profile: bool) -> Progress:
    from ssp_jax.training.input.dataset import Mix  # These import TensorFlow.
    from ssp_jax.training.input.windows import PackedSplit

    config, card = plan.config, plan.card
    architecture = card.architecture(compute_type(config.precision), remat=config.remat)
    with hosts.sharing_errors():
        check_attention(architecture, config)
        mesh = make_mesh(config.mesh)
        corpora = [PackedSplit(corpus, "train", card, config.seed) for corpus in plan.corpora]
        widths = Widths.widest(corpus.widths() for corpus in corpora)
        first, validator = plan.corpora[0], None
        if first.size("valid"):
            valid = PackedSplit(first, "valid", card, config.seed)
            validator = Validator(first, valid.epoch(0, valid.widths()), card, architecture, config, mesh)
    if validator is None:
        logger.warning("%s has no validation set, so the last checkpoint counts as the best.", first.path)

    with _locked_run(run, plan, widths) as check_lock, contextlib.ExitStack() as stack:
        state, progress = restore_state(run, abstract_state(architecture, mesh)) or _initial_state(
            plan, architecture, mesh
        )
        if is_finished(progress, config):
            if hosts.is_first():
                run.prune(config.checkpoint.keep)  # In case the last save was cut off before it did.
            return progress
        widths = Widths(**run.manifest()["widths"])  # Cursors count rows, so a run keeps its first widths.
        shape = BatchShape.of(config.batch, widths)
        logger.info(
            f"{'Resuming at step ' + str(progress.step) if progress.step else 'Starting'}: "
            f"{sum(p.size for p in state.params.values()):,} parameters in {architecture.dtype} on "
            f"{mesh.size} x {jax.devices()[0].device_kind}; an update is {shape.micro_batches} x "
            f"{shape.rows} rows of {widths.source} source and {widths.target} target tokens."
        )
        mix = Mix(corpora, plan.weights, shape, config.seed)
        batches = mix.batches(progress.step, progress.cursors, shape.own_lanes(mesh))
        stack.callback(batches.close)
        return run_loop(
            run,
            architecture,
            config,
            mesh,
            state,
            progress,
            batches,
            validator,
            check_lock,
            profile=profile,
            trained_rows=plan.trained_rows,
            start=plan.init.params if plan.init else None,
        )


def _check_folder(run: RunFolder, plan: Plan) -> None:
    run.check_usable()
    if run.exists():
        plan.check_resumes(run.manifest(), run.path)


def _check_hosts_agree(plan: Plan) -> None:
    """Refuses hosts that differ in settings or data, which would hang in a step or mix their batches up."""
    data = [(corpus.fingerprint, weight) for corpus, weight in zip(plan.corpora, plan.weights, strict=True)]
    own = flatten(dataclasses.asdict(plan.config)) | {"data": data, "init": plan.init is not None}
    first, *others = hosts.gather(own)
    for host, other in enumerate(others, 1):
        if keys := [key for key in first if first[key] != other.get(key)]:
            raise hosts.SharedError(
                f"Processes 0 and {host} differ in {', '.join(keys)}. Give all the same command and data."
            )


@contextlib.contextmanager
def _locked_run(run: RunFolder, plan: Plan, widths: Widths) -> Iterator[Callable[[], None]]:
    """The first host locks the run, creates it if need be, and records today's settings."""
    with contextlib.ExitStack() as stack:
        with hosts.sharing_errors():
            check_lock = stack.enter_context(lock_run(run.path)) if hosts.is_first() else lambda: None
            if hosts.is_first():
                _check_folder(run, plan)  # Again, since another trainer may have been here meanwhile.
                if run.exists():
                    run.update_manifest(plan.to_json())
                else:
                    run.create(plan.card, {**plan.to_json(), "widths": dataclasses.asdict(widths)})
        with hosts.sharing_errors():
            require(run.exists(), f"{run.path} is not there. Give an {option('out')} that all hosts share.")
        yield check_lock


def _initial_state(plan: Plan, architecture: Architecture, mesh: Mesh) -> tuple[TrainState, Progress]:
    shardings = state_shardings(architecture, mesh)
    if plan.init:
        weights = adapted_params(plan.init, plan.card, plan.config.seed)
        params = {
            n: jax.make_array_from_callback(w.shape, shardings.params[n], w.__getitem__)
            for n, w in weights.items()
        }
    else:
        init = jax.jit(Architecture.init, static_argnums=0, out_shardings=shardings.params)
        params = init(architecture, jax.random.key(plan.config.seed))
    state = jax.jit(initial_state, out_shardings=shardings, donate_argnums=0)(params)
    return state, Progress(cursors=[[[0, 0, 0]] for _ in plan.corpora])
