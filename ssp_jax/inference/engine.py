"""Holds the models on the devices, and runs the jobs that take one pass for a whole batch."""

import functools
from collections.abc import Iterator, Sequence

import jax
import numpy as np

from ssp_jax.checkpoints.model_folder import Model
from ssp_jax.errors import require
from ssp_jax.inference import compiled
from ssp_jax.inference.backend import AlignJob, Candidate, DraftToken, RefineJob, ScoreJob
from ssp_jax.inference.devices import Devices, padded, source_rows, target_rows
from ssp_jax.kernels.weights import is_quantized
from ssp_jax.model.architecture import Params
from ssp_jax.model.placement import place
from ssp_jax.model.rows import HostArray
from ssp_jax.search.beam import Pieces
from ssp_jax.search.patterns import BOUNDARY, PatternCompiler
from ssp_jax.search.refinement import Canvas
from ssp_jax.vocab.directions import Direction


class Engine:
    """It never changes, so any number of schedulers can share it."""

    def __init__(
        self,
        models: Sequence[Model],
        patterns: PatternCompiler,
        dtype: str,
        batch_size: int,
        directions: Sequence[Direction | None],
    ) -> None:
        self.vocabulary = models[0].card.vocabulary
        self.patterns = patterns
        self.architectures = tuple(
            model.card.architecture("float32" if dtype == "int8" else dtype, direction=direction)
            for model, direction in zip(models, directions, strict=True)
        )
        require(
            len({architecture.target_token for architecture in self.architectures}) == 1,
            "The models of the ensemble do not all start from the same language token. Use them apart.",
        )
        self.devices = Devices(batch_size)
        self.params = [self.devices.copy(_placed(model, dtype)) for model in models]
        self.skips_idle_rows = all(map(is_quantized, self.params))
        self._scoring_devices = self.devices
        if self.skips_idle_rows:  # Scoring holds the logits of every position, often beside a search's pool.
            self._scoring_devices = Devices(max(batch_size // 2, 1), has_part_batches=False)

    def pieces(self, *, constrained: bool = False, writes_unknown: bool = False) -> Pieces:
        allowed = self.patterns.allowed.copy()
        allowed[self.vocabulary.symbols.unknown] &= writes_unknown
        return Pieces(self.devices.copy(allowed), self._token_bytes if constrained else None)  # type: ignore[arg-type]

    @functools.cached_property
    def _token_bytes(self) -> HostArray:
        return self.devices.copy(self.patterns.token_bytes)

    def score(self, jobs: Sequence[ScoreJob]) -> Iterator[tuple[ScoreJob, float]]:
        """The jobs are all exact, or none."""
        labels = {
            job: [*self.architectures[0].opening, *job.output, self.vocabulary.symbols.end] for job in jobs
        }
        sizes = {job: max(len(labels[job]), *(len(source.ids) for source in job.sources)) for job in jobs}
        for members, rows, width in self._scoring_devices.batches(sizes, heavy=True):
            sources = source_rows([job.sources for job in members], rows, width)
            target = target_rows([labels[job] for job in members], rows, width)
            totals = compiled.log_likelihood(
                self.devices.mesh, self.architectures, jobs[0].is_exact, self.params, sources, target
            )
            yield from zip(members, np.asarray(totals).tolist(), strict=False)

    def align(self, jobs: Sequence[AlignJob]) -> Iterator[tuple[AlignJob, HostArray]]:
        architecture = self.architectures[0]
        symbols = self.vocabulary.symbols
        opening = architecture.opening
        labels = {job: [*opening, *job.output, symbols.end] for job in jobs}
        sizes = {job: max(len(job.source.ids), len(labels[job])) for job in jobs}
        for members, rows, width in self._scoring_devices.batches(sizes, heavy=True):
            (source,) = source_rows([[job.source] for job in members], rows, width)
            target = target_rows([labels[job] for job in members], rows, width)
            found = compiled.alignment(self.devices.mesh, architecture, self.params[0], source, target)
            for job, weights in zip(members, np.asarray(found), strict=False):
                yield job, weights[len(opening) : len(labels[job]) - 1, : len(job.source.ids)]

    def refine(self, jobs: Sequence[RefineJob]) -> Iterator[tuple[RefineJob, Candidate]]:
        """The jobs have one config."""
        symbols = self.vocabulary.symbols
        drafts = {job: [DraftToken(symbols.start), *job.draft, DraftToken(symbols.end)] for job in jobs}
        limits = {job: max(10, 2 * len(job.source.ids)) + len(drafts[job]) for job in jobs}
        opens_word = self.devices.copy(self.patterns.token_bytes[:, 0] == BOUNDARY)
        writable = np.asarray(self.pieces().allowed)
        for members, rows, width in self.devices.batches(limits):
            (source,) = source_rows([[job.source] for job in members], rows, width // 2)
            canvas = _canvas([drafts[job] for job in members], rows, width)
            allowed: HostArray = np.tile(writable, (rows, 1))
            for row, job in enumerate(members):
                allowed[row, list(job.banned)] = False
            canvas, rounds = jax.device_get(
                compiled.refinement(
                    self.devices.mesh,
                    self.architectures[0],
                    jobs[0].config,
                    self.params[0],
                    source,
                    canvas,
                    padded([[limits[job]] for job in members], rows, 1)[:, 0],
                    allowed,
                    opens_word,
                )
            )
            for row, job in enumerate(members):
                ids = canvas.ids[row][canvas.real[row]].tolist()[1:-1]
                score = float(canvas.log_probs[row].sum()) / (len(ids) + 1)
                text = self.vocabulary.decode(ids).strip()
                yield job, Candidate(ids, text, score, len(ids) + 2 >= limits[job], int(rounds[row]))


def _placed(model: Model, dtype: str) -> Params:
    return {name: place(name, weights, model.card.config, dtype) for name, weights in model.params.items()}


def _canvas(drafts: Sequence[Sequence[DraftToken]], rows: int, width: int) -> Canvas:
    by_field = zip(*(zip(*draft, strict=True) for draft in drafts), strict=True)
    ids, *flags = (padded(field, rows, width) for field in by_field)
    real = padded([[1] * len(draft) for draft in drafts], rows, width) > 0
    return Canvas(ids, real, *(flag > 0 for flag in flags), np.zeros(ids.shape, np.float32))  # type: ignore[call-arg]
