import contextlib

import pytest

from ssp_jax import Glossary, Term
from ssp_jax.inference.backend import AlignJob, SearchJob
from ssp_jax.server.warm_up import warm_up
from ssp_jax.server.worker import Worker
from ssp_jax.translation.options import TranslateOptions
from ssp_jax.translation.request import Request
from tests.server.loopback import VALVE, Table
from tests.table_backend import table_translator

BUFFER = 8


@contextlib.contextmanager
def stalled_worker(*first_lines):
    """Yields when the model is busy with the first work, so that later ones all arrive in one step."""
    table = Table()
    translator = table_translator(table)
    worker = Worker([translator], BUFFER, 0)
    worker.start()

    def submit(*lines, glossary=None):
        return worker.submit(translator, [Request(line, TranslateOptions(), glossary) for line in lines])

    first = submit(*first_lines)
    assert table.stalled.wait(60)
    try:
        yield table, submit, first
    finally:
        table.go.set()
        worker.stop()


def texts(future):
    return [result.text for result in future.result(60)]


def test_requests_share_the_backend_each_with_its_own_glossary():
    with stalled_worker("Wait") as (table, submit, _):
        glossaries = [Glossary([Term("valve", (target,))], "en", "de") for target in ("Ventil", "Hahn")]
        futures = [submit(VALVE, glossary=glossaries[0]), submit(VALVE, glossary=glossaries[1])]
        futures.append(submit("Third"))
        table.go.set()
        assert list(map(texts, futures)) == [["Öffnen Sie das Ventil."], ["Öffnen Sie den Hahn."], ["THIRD"]]
        assert table.seen[:4] == ["Wait", VALVE, VALVE, "Third"]  # All drafts come before any repair.


@pytest.mark.parametrize("separator", ["\n", " "], ids=["many lines", "one line"])
def test_a_long_text_does_not_starve_a_short_one(separator):
    document = separator.join(["Wait for the rest."] * 100).split("\n")
    with stalled_worker(*document) as (table, submit, long):
        short = submit("Short")
        table.go.set()
        assert (texts(short), texts(long)) == (["SHORT"], [line.upper() for line in document])
        assert table.seen.index("Short") <= BUFFER


def test_a_fault_in_the_model_fails_only_the_request_that_caused_it():
    with stalled_worker("Wait") as (table, submit, _):
        before, broken, after = submit("One", "Two"), submit("Fine", "Break"), submit("Three")
        table.go.set()
        assert (texts(before), texts(after)) == (["ONE", "TWO"], ["THREE"])
        assert isinstance(broken.exception(60), RuntimeError)
        assert texts(submit("Later")) == ["LATER"]


def test_the_warm_up_runs_free_and_forced_searches_and_alignments_in_each_width():
    translator = table_translator()
    list(warm_up(translator, BUFFER, 64))
    searches = {(job.is_constrained, job.length) for job in translator.jobs if isinstance(job, SearchJob)}
    assert searches >= {(False, 32), (False, 64), (True, 32), (True, 64)}
    assert max(len(job.output) for job in translator.jobs if isinstance(job, AlignJob)) > 32


def test_the_warm_up_does_not_finish_its_batches():
    answered = []
    translator = table_translator(answered.append)
    list(warm_up(translator, 48, 64))
    assert 0 < len(answered) < len(translator.jobs) / 5
