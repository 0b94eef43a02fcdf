"""The training loop. It takes any iterator of NumPy batches, and stays a few steps ahead of the device."""

import dataclasses
import itertools
import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import jax
import numpy as np
from jax.sharding import Mesh

from ssp_jax.checkpoints.run_folder import Cursors, Progress, RunFolder
from ssp_jax.config.training import TrainConfig, ValidationConfig
from ssp_jax.model.architecture import Architecture, Params
from ssp_jax.model.rows import Batch
from ssp_jax.progress import progress_bar
from ssp_jax.training import hosts
from ssp_jax.training.batches import prefetched
from ssp_jax.training.finetuning import blended
from ssp_jax.training.flops import peak_flops, step_flops
from ssp_jax.training.logs import Log
from ssp_jax.training.optimizer import TrainState
from ssp_jax.training.saving import Diverged, Saver
from ssp_jax.training.signals import Interrupted, deferred_signals
from ssp_jax.training.step import StepReport, jit_train_step
from ssp_jax.training.timing import Profiler, Waits

logger = logging.getLogger(__name__)

# Enough to keep a device busy. With dozens queued, a signal waits long, and virtual CPU devices can deadlock.
_STEPS_AHEAD = 4

Validate: TypeAlias = Callable[[Params], dict[str, float | None]]


def run_loop(
    run: RunFolder,
    architecture: Architecture,
    config: TrainConfig,
    mesh: Mesh,
    state: TrainState,
    progress: Progress,
    batches: Iterator[tuple[Batch, Cursors]],
    validate: Validate | None,
    check_lock: Callable[[], None] = lambda: None,
    *,
    profile: bool = False,
    trained_rows: Sequence[int] | None = None,
    start: Params | None = None,
) -> Progress:
    """Trains from `progress` to the end. `batches` yields an update's micro-batches and the next cursors."""
    train_step = jit_train_step(architecture, config, mesh, trained_rows)
    log = Log(run.path, progress.step) if hosts.is_first() else None
    first = next(batches)
    peak = peak_flops(mesh.devices.flat[0].device_kind)
    least_seconds = peak and step_flops(architecture, config, first[0]) / (peak * mesh.size)
    reports: list[StepReport] = []
    last_log = last_save = time.monotonic()
    waits, poll = Waits(), hosts.Poll(mesh)

    with (
        deferred_signals() as received,
        prefetched(itertools.chain([first], batches), mesh) as updates,
        Saver(run, config.checkpoint.keep) as saver,
        Profiler(run.path / "tensorboard", progress.step, config.max_steps) as profiler,
        progress_bar("Training", config.max_steps) as show,
    ):
        while not is_finished(progress, config):
            step = progress.step + 1
            if profile and hosts.is_first():
                profiler.before_step(step, state)
            with waits.on("input"):
                batch, cursors = next(updates)
            state, report = train_step(state, batch)
            reports.append(report)
            if len(reports) > _STEPS_AHEAD:
                reports[-1 - _STEPS_AHEAD].labels.block_until_ready()
            progress = dataclasses.replace(progress, step=step, metrics={})
            show(step)
            saver.raise_if_failed()

            overdue = time.monotonic() - last_save > 60 * config.checkpoint.minutes
            signal, overdue = poll(step, signal=received(), save=overdue)
            milestone = step % config.validation.every == 0 or step == config.max_steps
            save = signal or overdue or milestone or step % (config.checkpoint.every or math.inf) == 0
            if not save and step % config.log_every:
                continue

            figures = _summarise(jax.device_get(reports), time.monotonic() - last_log, least_seconds, step)
            progress = dataclasses.replace(progress, cursors=_furthest(hosts.gather(cursors)))
            if log:
                epoch = min(progress.cursors[0])[0] + 1
                log.write(step, "train", {**figures, **waits.take_shares(), "epoch": epoch})
            if milestone and validate:
                with waits.on("validation"):
                    progress = _with_validation(progress, validate(state.params), config.validation)
            if start and config.optimizer.start_share and is_finished(progress, config):
                state = state._replace(params=blended(state.params, start, config.optimizer.start_share))
                metrics = validate(state.params) if validate else {}
                progress = dataclasses.replace(progress, best_step=step, metrics=metrics)
            if save:
                with waits.on("save"):
                    with hosts.sharing_errors():
                        check_lock()
                        _complete_log(log, progress)
                    saver.save(state, progress)
                last_save = time.monotonic()
            if signal and not is_finished(progress, config):
                saver.wait()
                logger.info("Saved step %d. Run the same command again to resume.", step)
                raise Interrupted(signal)
            reports, last_log = [], time.monotonic()
    return progress


def is_finished(progress: Progress, config: TrainConfig) -> bool:
    return progress.step >= config.max_steps or progress.stale_validations >= (
        config.validation.patience or math.inf
    )


def _furthest(of_hosts: Sequence[Cursors]) -> Cursors:
    """Each lane's cursor from a host that runs it."""
    return [list(map(max, zip(*lanes, strict=True))) for lanes in zip(*of_hosts, strict=True)]


def _complete_log(log: Log | None, progress: Progress) -> None:
    """Writes out all up to this step. It comes before the checkpoint, so that a resumed log has no gap."""
    if log:
        if progress.metrics:
            log.write(progress.step, "valid", progress.metrics)
        log.flush()


def _summarise(
    reports: Sequence[StepReport], seconds: float, least_seconds: float | None, step: int
) -> dict[str, float]:
    """The figures for the log. `least_seconds` is an update's time at the devices' peak speed, if known."""
    labels = sum(int(report.labels) for report in reports)
    losses = {
        name: sum(float(r.losses[i]) for r in reports) / labels
        for i, name in enumerate(reports[0].losses._fields)
    }
    if not math.isfinite(losses["loss"]):
        raise Diverged(step)
    return {
        **losses,
        "gradient_norm": float(np.mean([report.gradient_norm for report in reports])),
        "learning_rate": float(reports[-1].learning_rate),
        "tokens_per_second": labels / seconds,
        **({"flop_utilisation": 100 * len(reports) * least_seconds / seconds} if least_seconds else {}),
    }


def _with_validation(
    progress: Progress, metrics: dict[str, float | None], config: ValidationConfig
) -> Progress:
    value = metrics.get(config.metric)
    if value is None or not math.isfinite(value):
        raise Diverged(progress.step)
    score = -value if config.metric == "loss" else value
    if progress.best_score is None or score > progress.best_score:
        return dataclasses.replace(
            progress, metrics=metrics, best_step=progress.step, best_score=score, stale_validations=0
        )
    return dataclasses.replace(progress, metrics=metrics, stale_validations=progress.stale_validations + 1)
