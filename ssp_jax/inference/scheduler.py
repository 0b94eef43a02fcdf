"""The JAX backend: sorts jobs into queues that can share a batch, and serves the longest-waiting queue."""

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import jax

from ssp_jax.checkpoints.model_folder import Model
from ssp_jax.inference.backend import Backend, Job, RefineJob, ScoreJob, SearchJob
from ssp_jax.inference.engine import Engine
from ssp_jax.inference.search_queue import SearchQueue
from ssp_jax.search.patterns import PatternCompiler
from ssp_jax.vocab.directions import Direction

_FULL_QUEUE = 128  # Enough to sort into well-filled batches. Their lines need not wait for all searches.


def jax_backends(
    models: Sequence[Model],
    patterns: PatternCompiler,
    dtype: str,
    batch_size: int | None,
    directions: Sequence[Direction] = (),
) -> Callable[[], Backend]:
    """Puts the weights on the devices, and returns a maker of backends that share them."""
    batch_size = batch_size or (32 if jax.default_backend() == "cpu" else 128)
    engine = Engine(models, patterns, dtype, batch_size, directions or [None] * len(models))
    return functools.partial(_Scheduler, engine)


class _BatchQueue:
    """Jobs that take one pass. They all run when the oldest has its turn, or when there are many."""

    def __init__(self, run: Callable[[Sequence[Any]], Iterable[tuple[Job[Any], Any]]]) -> None:
        self._run = run
        self._arrivals: dict[Job[Any], int] = {}

    @property
    def oldest(self) -> int | None:
        return next(iter(self._arrivals.values()), None)

    @property
    def is_due(self) -> bool:
        return len(self._arrivals) >= _FULL_QUEUE

    def add(self, job: Job[Any], arrival: int) -> None:
        self._arrivals[job] = arrival

    def cancel(self, job: Job[Any]) -> None:
        self._arrivals.pop(job, None)

    def step(self) -> Iterable[tuple[Job[Any], Any]]:
        jobs = list(self._arrivals)
        self._arrivals.clear()
        return self._run(jobs)


class _Scheduler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._queues: dict[Hashable, Any] = {}
        self._steps = 0

    def add(self, job: Job[Any]) -> None:
        self._queue(job).add(job, self._steps)

    def cancel(self, job: Job[Any]) -> None:
        self._queue(job).cancel(job)

    def step(self) -> list[tuple[Job[Any], Any]]:
        busy = [queue for queue in self._queues.values() if queue.oldest is not None]
        if not busy:
            self._queues.clear()
            return []
        self._steps += 1
        queue = min(busy, key=lambda queue: (not queue.is_due, queue.oldest))
        if isinstance(queue, SearchQueue) and not queue.has_started:
            # Lines that only wait for one pass may then join the search, and need no round of their own.
            queue = next((each for each in busy if isinstance(each, _BatchQueue)), queue)
        return list(queue.step())

    def _queue(self, job: Job[Any]) -> Any:
        engine = self._engine
        match job:
            case SearchJob():
                key: Hashable = (
                    job.config,
                    job.shares,
                    job.writes_unknown,
                    job.is_constrained,
                    job.has_many_patterns,
                )
                make: Callable[[], Any] = functools.partial(SearchQueue, engine)
            case RefineJob():
                key, make = job.config, functools.partial(_BatchQueue, engine.refine)
            case ScoreJob():
                key, make = ("score", job.is_exact), functools.partial(_BatchQueue, engine.score)
            case _:
                key, make = "align", functools.partial(_BatchQueue, engine.align)
        if key not in self._queues:
            self._queues[key] = make()
        return self._queues[key]
