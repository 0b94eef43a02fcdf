import os

import jax
import numpy as np
import pytest

from ssp_jax.model import trace_cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(trace_cache, "_folder", lambda: str(tmp_path))
    monkeypatch.setattr(trace_cache, "_preloader", None)
    return tmp_path


@pytest.fixture
def scaled(folder):
    """Multiplies by a constant that is compiled in, as a new process would. Records what it traces."""

    def call(factor):
        def function(x):
            call.traced.append(factor)
            return {"sum": jax.numpy.cumsum(factor * x)}

        x = np.ones(3, np.float32)
        program = trace_cache.load_or_compile(factor, jax.devices()[:1], lambda: jax.jit(function).lower(x))
        return program(x)["sum"].tolist()

    call.traced = []
    return call


def test_each_program_is_traced_once(scaled):
    assert [scaled(2), scaled(3), scaled(2)] == [[2, 4, 6], [3, 6, 9], [2, 4, 6]]
    assert scaled.traced == [2, 3]


def test_a_full_cache_loses_the_program_that_has_gone_unused_for_longest(scaled, folder, monkeypatch):
    scaled(2), scaled(3)
    monkeypatch.setattr(
        trace_cache, "_MOST_BYTES", 1.25 * sum(path.stat().st_size for path in folder.iterdir())
    )
    (folder / "notes.txt").write_text("Not ours.")
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    for factor in 2, 4, 2, 3:
        scaled(factor)
    assert scaled.traced == [2, 3, 4, 3]
    assert (folder / "notes.txt").exists()


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-1] + b"?", lambda _: b""])
def test_a_damaged_entry_is_built_again(scaled, folder, damage):
    scaled(2)
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [scaled(2), scaled(2)] == [[2, 4, 6]] * 2
    assert scaled.traced == [2, 2]


@pytest.mark.parametrize("part", ["_versions", "cpu_features"])
def test_other_code_or_another_cpu_has_its_own_entries(scaled, monkeypatch, part):
    scaled(2)
    monkeypatch.setattr(trace_cache, part, lambda: ["other"])
    scaled(2)
    assert scaled.traced == [2, 2]


def test_a_folder_that_cannot_be_written_only_costs_time(scaled, folder):
    folder.rmdir()
    folder.write_text("a file")
    assert [scaled(2), scaled(2)] == [[2, 4, 6]] * 2
