"""A backend that looks outputs up in a table, for tests of translation that need no weights.

A table maps a source, as the model reads it, to its output, or to several with their log-probabilities.
It may also be a function. A source that it lacks is copied.
"""

import contextlib
import functools
import re
import types
from pathlib import Path
from unittest import mock

import numpy as np

from ssp_jax import Glossary, Term, Translator
from ssp_jax.checkpoints.model_folder import ModelCard
from ssp_jax.config.model import HintConfig, ModelConfig
from ssp_jax.inference.backend import AlignJob, Candidate, ScoreJob, SearchJob
from ssp_jax.vocab.loading import load_vocabulary

UNLISTED = -100.0  # The log-probability of an output that the table lacks.


@functools.cache
def lossless_vocabulary():
    return load_vocabulary(Path(__file__).parent / "stored" / "v1" / "model" / "vocabulary")


class TableBackend:
    """Each step answers the oldest job. `log` has every job that was added."""

    beam_lacks = frozenset()  # Outputs that have a score, but that only a search from their prefix finds.
    aligned = None  # The source word of each output word. Without it, attention runs along the diagonal.

    def __init__(self, table, vocabulary, log):
        self._look_up = table if callable(table) else table.get
        self._vocabulary = vocabulary
        self._log = log
        self._jobs = []

    def add(self, job):
        self._log.append(job)
        self._jobs.append(job)

    def cancel(self, job):
        self._jobs.remove(job)

    def step(self):
        if not self._jobs:
            return []
        job = self._jobs.pop(0)
        if isinstance(job, AlignJob):
            return [(job, self._attention(job))]
        source = self._vocabulary.decode(job.sources[0].ids).strip()
        outputs = self._look_up(source)
        if not isinstance(outputs, dict):
            outputs = {source if outputs is None else outputs: -1.0}
        if isinstance(job, ScoreJob):
            return [(job, outputs.get(self._vocabulary.decode(job.output).strip(), UNLISTED))]
        return [(job, self._search(job, outputs))]

    def _attention(self, job):
        rows, columns = len(job.output), len(job.source.ids)
        if self.aligned is None:
            return np.eye(columns, dtype=np.float32)[np.arange(rows) * (columns - 1) // rows]
        sources, outputs = self._words(job.source.ids[:-1]), self._words(job.output)
        return np.array(
            [[self.aligned.get(o, o) == s for s in [*sources, None]] for o in outputs], np.float32
        )

    def _words(self, ids):
        """The word that holds each piece."""
        text = self._vocabulary.decode(ids).strip()
        return [
            re.match(r"\w+|.", text[i:])[0] for i in self._vocabulary.encode(text, "en", "target").offsets
        ]

    def _search(self, job, outputs):
        def occurrences(spelling, text):
            start, end = (r"" if is_open else r"\b" for is_open in (spelling.open_start, spelling.open_end))
            sequel = spelling.sequel and rf".*?\b{re.escape(spelling.sequel)}"
            end = end if spelling.text[-1].isalnum() else ""
            return {
                m.start() for m in re.finditer(f"(?i){start}{re.escape(spelling.text)}{end}{sequel}", text)
            }

        def is_allowed(text):
            prefix = self._vocabulary.decode(job.prefix).strip()
            is_missed = not text.startswith(prefix) if prefix else text in self.beam_lacks
            is_out = is_missed or any(banned in text for banned in job.forbidden)
            return not is_out and all(
                len(set().union(*(occurrences(spelling, text) for spelling in each.spellings))) >= each.count
                for each in job.requirements
            )

        found = []
        for text in sorted(filter(is_allowed, outputs), key=lambda text: -outputs[text]):
            ids = self._vocabulary.encode(text, "en", "target").ids
            found.append(Candidate(ids, text, outputs[text] / job.config.divisor(len(ids))))
        return found[: job.config.beams]


@contextlib.contextmanager
def table_models(table=None, *, vocabulary=None, max_length=1024, layout="none"):
    """Inside, any model name opens the table, also in the command. Yields the list of all jobs."""
    vocabulary, log = vocabulary or lossless_vocabulary(), []
    model = types.SimpleNamespace(
        card=ModelCard(ModelConfig(max_length=max_length), vocabulary, (), HintConfig(layout))
    )
    new_backend = functools.partial(TableBackend, table or {}, vocabulary, log)
    with (
        mock.patch("ssp_jax.translation.translator.open_model", return_value=model),
        mock.patch("ssp_jax.translation.translator.jax_backends", return_value=new_backend),
    ):
        yield log


def table_translator(table=None, src_lang="en", tgt_lang="de", shortcuts=False, **model):
    """Its `jobs` are all that its backends were given. With `shortcuts`, it trusts its attention."""
    with table_models(table, **model) as log:
        translator = Translator("table", src_lang=src_lang, tgt_lang=tgt_lang, shortcuts=shortcuts)
    translator.jobs = log
    return translator


def translate_line(source, outputs, *terms, table=(), tgt_lang="de", **options):
    """`outputs` are the model's, best first, one nat apart. Returns the result and the searches."""
    scored = (
        {text: -1.0 - rank for rank, text in enumerate(outputs)} if isinstance(outputs, list) else outputs
    )
    translator = table_translator({source: scored, **dict(table)}, tgt_lang=tgt_lang)
    (found,) = translator.translate([source], glossary=Glossary(terms, "en", tgt_lang), **options)
    return found, [job for job in translator.jobs if isinstance(job, SearchJob)]


def with_entry(source, entry, outputs, tgt_lang="de", **options):
    """The translation with one entry, as "source=target". The model has these `outputs` for any source."""
    word, target = entry.split("=")
    scored = {text: -1 - rank for rank, text in enumerate(outputs)} if isinstance(outputs, list) else outputs
    glossary = Glossary([Term(word, (target,))], "en", tgt_lang)
    translator = table_translator(lambda _: scored, tgt_lang=tgt_lang)
    return translator.translate([source], glossary=glossary, **options)[0].text
