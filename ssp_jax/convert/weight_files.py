"""Reads transformers' weight files, a few rows at a time. None of them can run code."""

import dataclasses
import io
import json
import math
import os
import pickle
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np
from etils import epath

from ssp_jax.errors import UserError, import_extra
from ssp_jax.formats.hub import ModelFiles, read_json
from ssp_jax.storage import is_remote

_FLOAT_TYPES = {"F64": np.float64, "F32": np.float32, "F16": np.float16, "BF16": jnp.bfloat16}
_BLOCK = 1 << 22  # Elements that are read at once.


@dataclasses.dataclass(frozen=True)
class StoredTensor:
    """A tensor that stays in its file until it is read."""

    shape: tuple[int, ...]
    elements: Callable[[int, int], np.ndarray]  # From a start to a stop in the flattened tensor.

    def read(self, out: np.ndarray | None = None) -> np.ndarray:
        """The values in float32, in `out` if that is given. Otherwise they may be read-only."""
        if out is None and (size := math.prod(self.shape)) <= _BLOCK:
            return self.elements(0, size).astype(np.float32, copy=False).reshape(self.shape)
        out = np.empty(self.shape, np.float32) if out is None else out
        for start, block in self._blocks():
            out.reshape(-1)[start : start + len(block)] = block
        return out

    def equals(self, other: "StoredTensor") -> bool:
        pairs = zip(self._blocks(), other._blocks(), strict=False)
        return self is other or (
            self.shape == other.shape and all(np.array_equal(a, b) for (_, a), (_, b) in pairs)
        )

    def _blocks(self) -> Iterator[tuple[int, np.ndarray]]:
        size = math.prod(self.shape)
        return ((start, self.elements(start, min(start + _BLOCK, size))) for start in range(0, size, _BLOCK))


def open_weights(files: ModelFiles) -> dict[str, StoredTensor]:
    """Every tensor of every shard, under transformers' name for it."""
    path = files.require(
        "model.safetensors",
        "model.safetensors.index.json",
        "pytorch_model.bin",
        "pytorch_model.bin.index.json",
    )
    shards = [path]
    if path.suffix == ".json":
        shards = [files.require(name) for name in sorted(set(read_json(path).get("weight_map", {}).values()))]
    weights: dict[str, StoredTensor] = {}
    for shard in shards:
        weights |= _open_safetensors(shard) if shard.suffix == ".safetensors" else _open_pickled(shard)
    return weights


def _open_safetensors(path: epath.Path) -> dict[str, StoredTensor]:
    """Reads the header. The safetensors library maps or loads a whole file, and cannot seek in a bucket."""
    length = path.stat().length

    def stored(name: str, entry: dict[str, Any]) -> StoredTensor:
        if entry["dtype"] not in _FLOAT_TYPES:
            raise UserError(f"{path} stores {name} as {entry['dtype']}. Use weights that are not quantised.")
        dtype = np.dtype(_FLOAT_TYPES[entry["dtype"]])
        first, last = (data_start + offset for offset in entry["data_offsets"])
        if (
            not data_start <= first <= last <= length
            or last - first != math.prod(entry["shape"]) * dtype.itemsize
        ):
            raise ValueError(f"{name} is incomplete")

        def elements(start: int, stop: int) -> np.ndarray:
            with path.open("rb") as file:
                file.seek(first + start * dtype.itemsize)
                return np.frombuffer(file.read((stop - start) * dtype.itemsize), dtype)

        return StoredTensor(tuple(entry["shape"]), elements)

    try:
        with path.open("rb") as file:
            data_start = 8 + int.from_bytes(file.read(8), "little")
            if data_start > length:
                raise ValueError("its header is incomplete")
            header = json.loads(file.read(data_start - 8))
        return {name: stored(name, entry) for name, entry in header.items() if name != "__metadata__"}
    except UserError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged or cut short ({error}). Download or save it again.") from None


def _open_pickled(path: epath.Path) -> dict[str, StoredTensor]:
    """Maps the file into memory. One in a bucket, or from before PyTorch 1.6, has to be loaded whole."""
    torch = import_extra("torch", "torch", f"Reading {path}")

    def stored(tensor: Any) -> StoredTensor:
        flat = tensor.detach().reshape(-1)
        return StoredTensor(tuple(tensor.shape), lambda start, stop: flat[start:stop].float().numpy())

    try:
        source = io.BytesIO(path.read_bytes()) if is_remote(path) else os.fspath(path)
        mapped = isinstance(source, str) and zipfile.is_zipfile(source)
        # With weights_only, PyTorch builds tensors and plain containers, and refuses everything else.
        tensors = torch.load(source, map_location="cpu", weights_only=True, mmap=mapped)
        return {name: stored(tensor) for name, tensor in tensors.items()}
    except (pickle.UnpicklingError, RuntimeError, EOFError, ValueError, LookupError, AttributeError) as error:
        raise UserError(
            f"{path} is damaged, or holds more than tensors, and code in a weight file is never run. "
            "Download it again, or get the model as safetensors."
        ) from error
