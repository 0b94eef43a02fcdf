"""Beam search as one compiled loop. It knows a model only as a step function with an opaque cache."""

import dataclasses
import functools
from typing import Any, NamedTuple, Protocol

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from ssp_jax.search import constraints as terms
from ssp_jax.search.patterns import BOUNDARY, Constraints
from ssp_jax.search.sampling import Sampling
from ssp_jax.search.top_k import Choices, LogProbs

# For pruning, as in Freitag and Al-Onaizan (2017), with recombination. Chosen with t5-small on software help.
_THRESHOLD = 2.0  # In nats below the best hypothesis.
_SHARED_ENDING = 3  # In tokens.


class Step(Protocol):
    def __call__(
        self,
        cache: Any,
        tokens: Int[Array, "rows beams"],
        parents: Int[Array, "rows beams"],
        time: Int[Array, " rows"],
        /,
    ) -> tuple[LogProbs, Float[Array, "rows beams source"], Any]:
        """Appends `tokens` to the previous call's beams `parents`. A row at time 0 starts a new sentence.

        A token of -1 marks a beam whose results do not matter.
        Returns the next token's log-probabilities, its alignment to the source, and the new cache.
        """


@dataclasses.dataclass(frozen=True)
class BeamConfig:
    start: int
    end: int
    beams: int
    n_best: int = 1
    length_penalty: float = 1.0  # A score is a log-probability over length to this power, the end included.
    # The search stops when no beam would make the n-best list even if this many more tokens were certain.
    # That is exact at the length limit, or without a length penalty.
    lookahead: int = 1
    sampling: Sampling | None = None  # With one beam.
    # Leaves beams idle rather than on hypotheses that will hardly win. Forcing always does.
    prunes: bool = False

    def divisor(self, length: Any) -> Any:
        return (length + 1.0) ** self.length_penalty


class Pieces(NamedTuple):
    allowed: Bool[Array, " vocab"]
    token_bytes: Int[Array, "vocab bytes"] | None = None  # Needed for constraints.


class Hypotheses(NamedTuple):
    """Best first. Where fewer were found, the rest have a score of -inf."""

    ids: Int[Array, "*rows n target"]
    lengths: Int[Array, "*rows n"]  # Without the end symbol.
    scores: Float[Array, "*rows n"]
    ranks: Float[Array, "*rows n"]  # By which the search chose: with the placement cost and `length_budget`.


class _Beams(NamedTuple):
    ids: Int[Array, "*rows beams target"]  # Ahead of the time, they hold the rest of the prefix, and then -1.
    log_probs: Float[Array, "*rows beams"]
    costs: Float[Array, "*rows beams"]  # For misplaced terms.
    parents: Int[Array, "*rows beams"]
    tracking: Any  # A `Tracking` when forcing, and otherwise None.


class Search(NamedTuple):
    """Each row is one sentence at its own time, so a finished row can take the next sentence."""

    time: Int[Array, "*rows"]
    running: Bool[Array, "*rows"]
    limit: Int[Array, "*rows"]
    length_budget: Int[Array, "*rows"]
    seed: Int[Array, "*rows"]
    constraints: Constraints | None
    beams: _Beams
    finished: Hypotheses

    @property
    def active(self) -> Bool[Array, "*rows"]:
        """A row that is still running at the end of its capacity is stuck, and has no result."""
        return self.running & (self.time < self.beams.ids.shape[-1])


def begin(
    config: BeamConfig,
    capacity: int,
    limits: Int[Array, " rows"],
    length_budgets: Int[Array, " rows"],
    seeds: Int[Array, " rows"],
    constraints: Constraints | None = None,
    prefixes: Int[Array, "rows capacity"] | None = None,
) -> Search:
    """For outputs of 1 to `limits` tokens, with room for `capacity` steps. A limit of 0 is padding.

    Beyond `length_budgets` tokens, more length no longer raises an output's rank. Under constraints, outputs
    start with their row of `prefixes`, which is padded with -1.
    """

    def row(
        limit: Array, length_budget: Array, seed: Array, constraints: Constraints | None, prefix: Array
    ) -> Search:
        ids, zeros = jnp.tile(prefix, (config.beams, 1)), jnp.zeros(config.beams, jnp.int32)
        nothing = jnp.full(config.beams, -jnp.inf, jnp.float32)
        tracking = None if constraints is None else terms.start_tracking(constraints, config.beams)
        beams = _Beams(ids, nothing.at[0].set(0), jnp.zeros(config.beams), zeros, tracking)
        finished = Hypotheses(ids, zeros, nothing, nothing)
        return Search(jnp.int32(0), limit > 0, limit, length_budget, seed, constraints, beams, finished)

    prefixes = jnp.full((len(limits), capacity), -1) if prefixes is None else prefixes
    return jax.vmap(row)(limits, length_budgets, seeds, constraints, prefixes)


def advance(
    step: Step,
    cache: Any,
    search: Search,
    pieces: Pieces,
    config: BeamConfig,
    until: Int[Array, ""] | int = 0,
) -> tuple[Search, Any]:
    """Searches until at most `until` rows are active. A row's result does not depend on the other rows."""

    def body(state: tuple[Search, Any]) -> tuple[Search, Any]:
        search, cache = state
        time = search.time[:, None]
        last = jnp.take_along_axis(search.beams.ids, jnp.maximum(time - 1, 0)[..., None], -1)[..., 0]
        tokens = jnp.where(time == 0, config.start, last)
        is_live = search.active[:, None] & ~jnp.isneginf(search.beams.log_probs)
        log_probs, alignment, cache = step(
            cache, jnp.where(is_live, tokens, -1), search.beams.parents, search.time
        )
        extend = jax.vmap(functools.partial(_extend, config, pieces))
        return extend(search, log_probs, alignment), cache

    return jax.lax.while_loop(lambda state: state[0].active.sum() > until, body, (search, cache))


def _extend(
    config: BeamConfig,
    pieces: Pieces,
    row: Search,
    log_probs: LogProbs,
    alignment: Float[Array, "beams source"],
) -> Search:
    """One step for one sentence."""
    time, limit, beams = row.time, row.limit, row.beams
    end_log_probs = log_probs.at(jnp.full((config.beams, 1), config.end))[:, 0]
    ending = beams.log_probs + end_log_probs
    choices = Choices(log_probs, pieces.allowed)
    if row.constraints is not None and pieces.token_bytes is not None:
        after = _forced_continuations(beams, choices, time, alignment, row.constraints, pieces.token_bytes)
        may_end = terms.may_end(row.constraints, beams.tracking) & (beams.ids[0, time] < 0)
    elif config.sampling:
        odds = jnp.where(pieces.allowed, log_probs.whole()[0], -jnp.inf)
        odds = odds.at[config.end].set(jnp.where(time > 0, end_log_probs[0], -jnp.inf))
        token = config.sampling.draw(row.seed, time, odds)
        after = beams._replace(ids=beams.ids.at[:, time].set(token), log_probs=beams.log_probs + odds[token])
        may_end = (token == config.end) | (time == limit)
    else:
        after = _best_continuations(beams, choices, time)
        least = after.log_probs[-1]
        if config.prunes:
            least = jnp.maximum(least, after.log_probs[0] - _THRESHOLD)
            is_hopeless = (after.log_probs < least) | _ends_like_a_better_one(after, time)
            after = after._replace(log_probs=jnp.where(is_hopeless, -jnp.inf, after.log_probs))
        may_end = (ending >= least) | (time == limit)  # An end competes for a beam like any other token.

    ending = jnp.where(row.active & may_end & (time > 0), ending, -jnp.inf)
    scores = ending / config.divisor(time)
    ranks = (ending - beams.costs) / config.divisor(jnp.minimum(time, row.length_budget))
    ended = Hypotheses(beams.ids, jnp.full(config.beams, time), scores, ranks)
    pool = jax.tree.map(lambda *x: jnp.concatenate(x), row.finished, ended)
    finished = _select(pool, jax.lax.top_k(pool.ranks, config.beams)[1])

    if config.beams == 1:  # Greedy search takes the first end that it meets.
        hopeful = jnp.isinf(finished.ranks[0])
    else:
        hopeful = _may_overtake(config, row, after, finished.ranks[config.n_best - 1])
    running = jnp.where(row.active, hopeful & (time < limit), row.running)
    return row._replace(time=time + row.active, running=running, beams=after, finished=finished)


def _may_overtake(config: BeamConfig, row: Search, beams: _Beams, rank: Float[Array, ""]) -> Bool[Array, ""]:
    longest = jnp.minimum(row.time + 1 + config.lookahead, row.length_budget)
    best_cases = (beams.log_probs - beams.costs) / config.divisor(longest)
    if row.constraints is not None:  # A term that is not half written within the budget would be tacked on.
        is_waiting = terms.progress_of(row.constraints, beams.tracking) < row.constraints.needed.sum() - 0.5
        is_late = (row.time >= row.length_budget) & jnp.isfinite(rank)
        best_cases = jnp.where(is_waiting & is_late, -jnp.inf, best_cases)
    return best_cases.max() > rank


def _best_continuations(beams: _Beams, choices: Choices, time: Array) -> _Beams:
    candidates = choices.best(len(beams.ids))
    totals = beams.log_probs[:, None] + choices.of(candidates)
    totals, picks = jax.lax.top_k(totals.ravel(), len(beams.ids))
    parents = picks // candidates.shape[1]
    return _Beams(
        beams.ids[parents].at[:, time].set(candidates.ravel()[picks]), totals, beams.costs, parents, None
    )


def _ends_like_a_better_one(beams: _Beams, time: Array) -> Bool[Array, " beams"]:
    """Such a hypothesis will go on alike, and stay behind. The beams are in order, best first."""
    endings = beams.ids[:, jnp.maximum(time - jnp.arange(_SHARED_ENDING), 0)]
    return jnp.tril((endings[:, None] == endings).all(-1), -1).any(-1)


def _forced_continuations(
    beams: _Beams,
    choices: Choices,
    time: Array,
    alignment: Float[Array, "beams source"],
    constraints: Constraints,
    token_bytes: Int[Array, "vocab bytes"],
) -> _Beams:
    proposed = terms.proposals(constraints, beams.tracking, choices, token_bytes[:, 0] == BOUNDARY)
    candidates = jnp.concatenate([choices.best(len(beams.ids)), proposed], axis=1)
    given = beams.ids[0, time]
    candidates = jnp.where(given < 0, candidates, given)
    repeated = jnp.tril(candidates[..., None] == candidates[:, None], -1).any(-1)
    tracking, forbidden = terms.advance(constraints, beams.tracking, token_bytes[candidates])
    totals = beams.log_probs[:, None] + choices.of(candidates)
    totals = jnp.where(repeated | forbidden, -jnp.inf, totals)
    costs = beams.costs[:, None] + terms.placement_cost(constraints, beams.tracking, tracking, alignment)

    tokens, totals, costs, tracking = jax.tree.map(jnp.concatenate, (candidates, totals, costs, tracking))
    progress = terms.progress_of(constraints, tracking)
    totals = jnp.where(terms.outclassed(tracking, progress, totals - costs), -jnp.inf, totals)
    picks = terms.allocate(progress, totals - costs, len(beams.ids))
    parents = picks // candidates.shape[1]
    ids = beams.ids[parents].at[:, time].set(tokens[picks])
    return _Beams(ids, totals[picks], costs[picks], parents, _select(tracking, picks))


def _select(tree: Any, picks: Int[Array, " n"]) -> Any:
    return jax.tree.map(lambda x: x[picks], tree)
