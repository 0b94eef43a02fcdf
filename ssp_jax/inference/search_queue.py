"""Decides which searches wait, which run, and in a pool of what shape."""

import bisect
import dataclasses
import operator
from collections.abc import Iterator

import numpy as np

from ssp_jax.inference.backend import Candidate, SearchJob
from ssp_jax.inference.devices import width_for
from ssp_jax.inference.engine import Engine
from ssp_jax.inference.pool import Pool, Ticket
from ssp_jax.search.beam import Hypotheses

_SHRINKAGE = 4  # A smaller gain would seldom pay for compiling another shape.


class SearchQueue:
    """The searches of one config, all constrained or all free. They share one pool at a time."""

    is_due = False  # It only ever runs in its turn.

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: list[Ticket] = []  # Oldest first, then narrowest, then longest.
        self._pool: Pool | None = None
        self._latest: tuple[int, tuple[int, ...]] | None = None  # The rows and shape of the last pool.
        self._first_new: int | None = None  # The first arrival since the last step.

    @property
    def oldest(self) -> int | None:
        """The arrival of the job that has been here longest."""
        return min((ticket.arrival for ticket in [*self._running, *self._waiting[:1]]), default=None)

    @property
    def has_started(self) -> bool:
        return self._pool is not None

    def add(self, job: SearchJob, arrival: int) -> None:
        # Jobs that come between two steps count as equally old, so that they can be sorted by width.
        arrival = self._first_new = arrival if self._first_new is None else self._first_new
        states = self._engine.patterns.states(job.requirements, job.forbidden)
        self._enqueue(Ticket(job, arrival, states, max(job.length, *(len(s.ids) for s in job.sources))))

    def cancel(self, job: SearchJob) -> None:
        self._waiting = [ticket for ticket in self._waiting if ticket.job is not job]

    def step(self) -> Iterator[tuple[SearchJob, list[Candidate]]]:
        self._first_new = None
        if self._pool is None or (self._waiting and not self._admissible(self._pool, 1)):
            if not self._running:
                self._pool = None  # Its memory is free for the next.
            self._pool = self._next_pool(self._pool)
        elif not self._waiting and not self._engine.skips_idle_rows:
            self._pool = self._shrunk(self._pool)
        vacancies = self._pool.vacancies()
        tickets = self._admissible(self._pool, len(vacancies) + 1)
        admitted = dict(zip(vacancies, tickets, strict=False))
        for ticket in admitted.values():
            self._waiting.remove(ticket)
        for ticket, found in list(self._pool.advance(admitted, has_more=len(tickets) > len(admitted))):
            if found is None:
                self._enqueue(dataclasses.replace(ticket, size=2 * self._pool.width))
            else:
                yield ticket.job, list(self._candidates(found, ticket.job.limit))
        if self.oldest is None:
            self._pool = None

    @property
    def _running(self) -> list[Ticket]:
        return list(filter(None, self._pool.owners)) if self._pool else []

    def _enqueue(self, ticket: Ticket) -> None:
        bisect.insort(
            self._waiting, ticket, key=lambda each: (each.arrival, width_for(each.size), -each.size)
        )

    def _rows(self, ticket: Ticket, width: int) -> int:
        sentences = len(self._waiting) + len(self._running)
        return self._engine.devices.rows(sentences, width, heavy=ticket.job.is_constrained)

    def _next_pool(self, busy: Pool | None) -> Pool:
        """As narrow as the oldest job allows, unless too few would fit for a search of their own.

        It takes over from a `busy` pool, whose rows would stand idle as it ran dry, as soon as it has room.
        """
        first = self._waiting[0]
        for width in sorted({width_for(max(ticket.size, first.size)) for ticket in self._waiting}):
            shapes = [ticket.shape for ticket in self._waiting if ticket.size <= width]
            if len(shapes) >= self._rows(first, width) // 2:
                break
        shape = tuple(map(max, zip(*shapes, *([busy.shape] if busy else []), strict=True)))
        rows = self._rows(first, shape[0])
        if self._engine.skips_idle_rows and self._latest:  # Stragglers are not worth another program.
            last_rows, last_shape = self._latest
            if max(rows, len(shapes)) <= last_rows and all(map(operator.le, shape, last_shape)):
                rows, shape = self._latest
        if busy and busy.load > rows:
            return busy
        self._latest = rows, shape
        return Pool(self._engine, first, rows, shape, busy)

    def _shrunk(self, pool: Pool) -> Pool:
        """Moves the last few sentences out of a large pool, whose idle rows cost as much as busy ones."""
        first, *_ = self._running
        rows = self._engine.devices.rows(max(pool.load, 2), pool.shape[0], heavy=first.job.is_constrained)
        if rows * _SHRINKAGE > len(pool.owners):
            return pool
        return Pool(self._engine, first, rows, pool.shape, pool)

    def _admissible(self, pool: Pool, count: int) -> list[Ticket]:
        """The next jobs for `pool`. It runs dry once it is too small, or would let an older job starve."""
        if self._waiting and self._rows(self._waiting[0], pool.width) > len(pool.owners):
            return []
        found: list[Ticket] = []
        left_out = None
        for ticket in self._waiting:
            if len(found) == count or (left_out and ticket.arrival > left_out.arrival):
                break
            if pool.fits(ticket):
                found.append(ticket)
            else:
                left_out = left_out or ticket
        return found

    def _candidates(self, found: Hypotheses, limit: int) -> Iterator[Candidate]:
        """Different pieces can spell the same text, of which only the best is kept."""
        seen = set()
        for padded_ids, length, score in zip(found.ids, found.lengths, found.scores, strict=True):
            ids = padded_ids[:length].tolist()
            if np.isfinite(score) and (text := self._engine.patterns.decode(ids)) not in seen:
                seen.add(text)
                yield Candidate(ids, text, float(score), bool(length == limit))
