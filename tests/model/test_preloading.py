import threading

import jax
import numpy as np

from ssp_jax.model import trace_cache
from ssp_jax.model.preloading import Preloader


def run(folder, names):
    """Takes the programs as a new process would. Returns those that were ready for it."""
    preloader = Preloader(folder, "list", str.upper)
    return "".join(preloader.take(name) or "-" for name in names)


def test_the_programs_of_the_last_run_are_loaded_ahead(tmp_path):
    assert [run(tmp_path, "abcdefg"), run(tmp_path, "abcdefg")] == ["-------", "ABCDEFG"]


def test_a_short_run_after_a_long_one_loads_only_the_first_few(tmp_path):
    run(tmp_path, "abcdefghi")
    loaded = []
    preloader = Preloader(tmp_path, "list", loaded.append)
    for name in "abc":
        preloader.take(name)
    preloader._thread.shutdown()
    assert "".join(loaded) == "abcde"


def test_a_shorter_run_keeps_the_list_and_another_replaces_it(tmp_path):
    runs = [run(tmp_path, names) for names in ("abc", "a", "abc", "axc", "abx")]
    assert runs == ["---", "A", "ABC", "A-C", "A-X"]


def test_a_program_that_failed_to_load_is_left_to_the_caller(tmp_path):
    run(tmp_path, "a1")
    preloader = Preloader(tmp_path, "list", int)
    assert [preloader.take("a"), preloader.take("1")] == [None, 1]


def test_a_damaged_list_only_costs_time(tmp_path):
    run(tmp_path, "ab")
    (tmp_path / "list").write_bytes(b"\xff" * 30)
    assert [run(tmp_path, "ab"), run(tmp_path, "ab")] == ["--", "AB"]


def test_a_program_from_the_other_thread_runs_and_one_that_is_gone_is_built(tmp_path, monkeypatch):
    monkeypatch.setattr(trace_cache, "_folder", lambda: str(tmp_path))
    monkeypatch.setattr(trace_cache, "_preloader", None)
    device = jax.devices()[0]
    monkeypatch.setattr(jax, "devices", lambda *_: [device])
    threads, load, x = [], trace_cache._load, np.ones(2, np.float32)

    def recording(*arguments):
        threads.append(threading.current_thread() is threading.main_thread())
        return load(*arguments)

    def doubled():
        trace_cache.preload_programs("model")
        program = trace_cache.load_or_compile("key", jax.devices(), lambda: jax.jit(lambda x: 2 * x).lower(x))
        return program(x).tolist()

    doubled()
    monkeypatch.setattr(trace_cache, "_load", recording)
    assert (doubled(), threads) == ([2, 2], [False])
    max(tmp_path.iterdir(), key=lambda entry: entry.stat().st_size).unlink()
    assert doubled() == [2, 2]
