"""Puts sentences on all local devices, one in a row, sorted by length and in few shapes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import jax
import numpy as np

from ssp_jax.config.training import MeshConfig
from ssp_jax.model.rows import HostArray, Source, Target
from ssp_jax.model.sharding import make_mesh, replicated
from ssp_jax.terms.hints import EncoderInput

T = TypeVar("T")

_LEAST_WIDTH = 32
_FULL_BATCH_WIDTH = 64  # Wider batches have fewer rows, which bounds their memory.


class Devices:
    def __init__(self, batch_size: int, *, has_part_batches: bool = True) -> None:
        self.mesh = make_mesh(MeshConfig(), jax.local_devices())
        self._batch_size = batch_size
        self._has_part_batches = has_part_batches
        self.count = self.mesh.size

    def rows(self, sentences: int, width: int, *, heavy: bool = False) -> int:
        """The rows of a batch out of so many `sentences`: one for each device, a quarter, a half or all.

        `heavy` work takes batches of half the size. Without part batches, there is no quarter or half.
        """
        size = self._batch_size // 2 if heavy else self._batch_size
        whole = max(min(size, size * _FULL_BATCH_WIDTH // width), 1)
        sizes = (1, whole // 4, whole // 2) if self._has_part_batches else (1,)
        return self.count * next((rows for rows in sizes if sentences <= self.count * rows), whole)

    def batches(self, sizes: Mapping[T, int], *, heavy: bool = False) -> Iterator[tuple[list[T], int, int]]:
        """Yields members, rows and width. The longest go first, so the one part-filled batch is cheap."""
        order = sorted(sizes, key=lambda member: -sizes[member])
        while order:
            width = width_for(sizes[order[0]])
            rows = self.rows(len(sizes), width, heavy=heavy)
            yield order[:rows], rows, width
            order = order[rows:]

    def copy(self, arrays: T) -> T:
        return jax.device_put(arrays, replicated(self.mesh))


def width_for(size: int) -> int:
    return max(1 << (size - 1).bit_length(), _LEAST_WIDTH)


def source_rows(batch: Sequence[Sequence[EncoderInput]], rows: int, width: int) -> list[Source]:
    """Each sentence has an input for each model, and so has the result."""

    def source(inputs: Sequence[EncoderInput]) -> Source:
        ids, positions, segments = (padded(column, rows, width) for column in zip(*inputs, strict=True))
        return Source(ids, positions, padded([[1] * len(i.ids) for i in inputs], rows, width), segments)

    return [source(inputs) for inputs in zip(*batch, strict=True)]


def target_rows(batch: Sequence[Sequence[int]], rows: int, width: int) -> Target:
    ones = padded([[1] * len(ids) for ids in batch], rows, width)
    return Target(padded(batch, rows, width), ones * np.arange(width, dtype=np.int32), ones, ones)


def padded(sequences: Sequence[Sequence[int]], rows: int, width: int, filler: int = 0) -> HostArray:
    array = np.full((rows, width), filler, np.int32)
    for row, sequence in zip(array, sequences, strict=False):
        row[: len(sequence)] = sequence
    return array
