"""Terms inside the beam search: tracking them, proposing their pieces, and sharing out the beams.

Every hypothesis runs all patterns of its sentence at once, as a bit-parallel automaton. Its *progress* is the
number of term occurrences that it has, plus the part that it has of one more. As in dynamic beam allocation
(Post and Vilar, 2018), beams are spread over the levels of progress, so more terms need no more beams.

The functions here see one sentence. The search maps them over rows.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int, UInt32

from ssp_jax.search.patterns import BOUNDARY, NO_BYTE, NO_PIECE, WORD, Constraints
from ssp_jax.search.top_k import Choices

_FOCUSED = 0.3  # With this share of attention, the model counts as translating a term's words.
# In nats. Chosen with t5-small on law text.
_MISPLACED_COST = 4.0
_PROGRESS_REWARD = 6.0
_CROWDING_COST = 2.0
_HOPELESS_GAP = 3.0  # Chosen on software help.


class Tracking(NamedTuple):
    # A bit for each state: the text so far ends in the pattern up to there.
    active: UInt32[Array, "*hypotheses states/32"]
    counts: Int[Array, "*hypotheses terms"]  # Occurrences so far, up to the number needed.


def start_tracking(constraints: Constraints, beams: int) -> Tracking:
    after_boundary = _packed(constraints.first) & constraints.accepts[BOUNDARY]
    return Tracking(
        jnp.tile(after_boundary, (beams, 1)), jnp.zeros((beams, len(constraints.needed)), jnp.int32)
    )


def advance(
    constraints: Constraints, tracking: Tracking, token_bytes: Int[Array, "beams candidates bytes"]
) -> tuple[Tracking, Bool[Array, "beams candidates"]]:
    """Each beam's tracking after each of its candidate pieces, and whether that spells a forbidden term."""

    first, last, gap = (_packed(flags) for flags in (constraints.first, constraints.last, constraints.gap))

    def read_byte(i: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        active, completed = state
        byte = token_bytes[..., i, None]
        entered = (first | _successors(active)) & constraints.accepts[byte[..., 0]]
        # Patterns name only their outer boundaries, and wait through inner ones.
        waiting = jnp.select(
            [byte == NO_BYTE, byte == BOUNDARY], [active, active & (gap | ~last)], active & gap
        )
        return entered | waiting, completed | (entered & last)

    active = jnp.repeat(tracking.active[:, None], token_bytes.shape[1], axis=1)
    longest = (token_bytes != NO_BYTE).sum(-1).max()
    active, completed = jax.lax.fori_loop(0, longest, read_byte, (active, jnp.zeros_like(active)))
    counts = jnp.minimum(tracking.counts[:, None] + _terms_of(constraints, completed), constraints.needed)
    is_forbidden = ((active | completed) & _packed(constraints.banned)).any(-1)
    return Tracking(active & ~last, counts), is_forbidden


def may_end(constraints: Constraints, tracking: Tracking) -> Bool[Array, " beams"]:
    """The end of the text is a boundary, which may complete a term."""
    ended, forbidden = advance(constraints, tracking, jnp.full((len(tracking.active), 1, 1), BOUNDARY))
    return ((ended.counts == constraints.needed).all(-1) & ~forbidden)[:, 0]


def proposals(
    constraints: Constraints,
    tracking: Tracking,
    choices: Choices,
    opens_word: Bool[Array, " vocab"],
) -> Int[Array, "beams terms+1"]:
    """The likeliest piece that starts or continues each missing term, and the one that leads furthest."""
    closer = choices.best(1, opens_word)
    pieces = jnp.where(constraints.proposal == NO_PIECE, closer, constraints.proposal)
    enabled = (_packed(constraints.first) | _successors(tracking.active)) & _missing(constraints, tracking)
    enabled = _unpacked(enabled)
    log_probs = jnp.where(enabled, choices.of(pieces), -jnp.inf).reshape(len(pieces), -1, WORD)
    words = _first_best(jnp.where(constraints.term.T, log_probs.max(-1)[:, None], -jnp.inf))
    best = words * WORD + _first_best(jnp.take_along_axis(log_probs, words[..., None], 1))
    # By the depth already reached, which the previous state holds.
    reached = jnp.where(constraints.first, 0, jnp.roll(constraints.depth, 1))
    furthest = _first_best(jnp.where(enabled, reached, -1))[:, None]
    return jnp.take_along_axis(pieces, jnp.concatenate([best, furthest], axis=1), axis=1)


def placement_cost(
    constraints: Constraints, before: Tracking, after: Tracking, alignment: Float[Array, "beams source"]
) -> Float[Array, "beams candidates"]:
    """Charges for starting a term while attention is not on its source words.

    Left alone, a search puts a term wherever it is cheapest, which is often before or after the sentence.
    """
    focus = (alignment @ constraints.source.T)[:, None]
    waiting = (
        (before.counts < constraints.needed) & ~_inside(constraints, before) & constraints.source.any(-1)
    )
    starting = waiting[:, None] & (_inside(constraints, after) | (after.counts > before.counts[:, None]))
    shortfall = jnp.maximum(1 - jnp.where(starting, focus, 0).max(-1) / _FOCUSED, 0)
    return jnp.where(starting.any(-1), _MISPLACED_COST * shortfall, 0)


def allocate(
    progress: Float[Array, " candidates"], scores: Float[Array, " candidates"], beams: int
) -> Int[Array, " beams"]:
    """Picks the candidates that go on.

    The most advanced one always does, which guarantees the terms; and so does the best one, which is free to
    wait for the right place. The others lose rank for each rival that is both better and as far along.
    """
    progress = jnp.where(jnp.isfinite(scores), progress, -1)
    rivals = ((progress >= progress[:, None]) & (scores > scores[:, None])).sum(-1)
    priority = scores + _PROGRESS_REWARD * progress - _CROWDING_COST * rivals
    leader = jnp.where(progress == progress.max(), scores, -jnp.inf).argmax()
    return jax.lax.top_k(priority.at[scores.argmax()].set(1e9).at[leader].set(2e9), beams)[1]


def outclassed(
    tracking: Tracking, progress: Float[Array, " candidates"], scores: Float[Array, " candidates"]
) -> Bool[Array, " candidates"]:
    """Those that score far below a rival which has all their terms, and is as far along."""
    is_ahead = (tracking.counts >= tracking.counts[:, None]).all(-1) & (progress >= progress[:, None])
    return (is_ahead & (scores > scores[:, None] + _HOPELESS_GAP)).any(-1)


def progress_of(constraints: Constraints, tracking: Tracking) -> Float[Array, "*hypotheses"]:
    begun = _unpacked(tracking.active & _missing(constraints, tracking))
    return tracking.counts.sum(-1) + jnp.where(begun, constraints.depth, 0).max(-1)


def _first_best(values: Float[Array, "*batch states"]) -> Int[Array, "*batch"]:
    """`argmax`, which XLA does not vectorise on a CPU. A row with a NaN gives its last state."""
    states = jnp.arange(values.shape[-1])
    return jnp.where(values == values.max(-1, keepdims=True), states, states[-1]).min(-1)


def _successors(states: UInt32[Array, "*batch states/32"]) -> UInt32[Array, "*batch states/32"]:
    return states << 1 | jnp.roll(states, 1, axis=-1) >> (WORD - 1)


def _missing(constraints: Constraints, tracking: Tracking) -> UInt32[Array, "*hypotheses states/32"]:
    """The states of the terms that are still needed."""
    is_missing = (tracking.counts < constraints.needed)[..., None]
    return jnp.where((is_missing & constraints.term.T).any(-2), ~jnp.uint32(0), 0)


def _terms_of(
    constraints: Constraints, states: UInt32[Array, "*batch states/32"]
) -> Bool[Array, "*batch terms"]:
    return ((states[..., None, :] != 0) & constraints.term.T).any(-1)


def _inside(constraints: Constraints, tracking: Tracking) -> Bool[Array, "*hypotheses terms"]:
    """Whether the text ends in the first letters of each term."""
    return _terms_of(constraints, tracking.active & _packed(constraints.begun))


def _packed(flags: Bool[Array, "*batch states"]) -> UInt32[Array, "*batch states/32"]:
    bits = flags.reshape(*flags.shape[:-1], -1, WORD).astype(jnp.uint32) << jnp.arange(WORD, dtype=jnp.uint32)
    return bits.sum(-1, dtype=jnp.uint32)


def _unpacked(words: UInt32[Array, "*batch states/32"]) -> Bool[Array, "*batch states"]:
    return (words[..., None] >> jnp.arange(WORD, dtype=jnp.uint32) & 1 > 0).reshape(*words.shape[:-1], -1)
