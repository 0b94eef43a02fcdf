"""`Translator`: from lines and terms to translations and their reports."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Unpack, cast

from ssp_jax.checkpoints.model_folder import Model
from ssp_jax.documents.document import DocumentSettings
from ssp_jax.documents.folders import JobFile, Listing, list_files
from ssp_jax.errors import UserError, option, require
from ssp_jax.families.table import suggest_models
from ssp_jax.inference.backend import ScoreJob
from ssp_jax.inference.scheduler import jax_backends
from ssp_jax.inference.tasks import TaskLoop, gather
from ssp_jax.loading import open_model
from ssp_jax.markup.parsing import MarkupMode
from ssp_jax.model.placement import gets_cpu_kernels, search_type
from ssp_jax.model.runtime import tune_runtime
from ssp_jax.results import PlacedTranslation, Translation, UnitTranslation
from ssp_jax.storage import PathLike
from ssp_jax.terms.glossary import Glossary
from ssp_jax.terms.term import MatchMode
from ssp_jax.translation.context import Ensemble
from ssp_jax.translation.files import translate_files
from ssp_jax.translation.memory.lookup import TranslationMemory
from ssp_jax.translation.memory.reading import MemoryFiles
from ssp_jax.translation.options import (
    Precision,
    SearchOptions,
    TermMode,
    TranslateKeywords,
    TranslateOptions,
)
from ssp_jax.translation.request import line_requests
from ssp_jax.translation.session import Session


class Translator:
    """Translates with one model, or with the log-average of several that share a vocabulary.

    Args:
        model: A run, a model folder or `hf:OWNER/NAME`, or a list of them.
        src_lang, tgt_lang: Needed only if the model knows several directions.
        beam: The beam size, by default 5. 1 is greedy search.
        sample: Draws each token by its probability instead, from the `top_k` likeliest if that is given.
        length_penalty: A score is a log-probability over the length to this power.
        batch_size: Sentences on each device at a time. It changes the speed, not the output.
        precision: `float32`, `bfloat16`, or `auto` for bfloat16 on accelerators only.
        max_rounds: Of a Levenshtein model's refinement, by default 10.
        gap_penalty: Makes a Levenshtein model's output longer, at this cost in nats for inserting nothing.
        allow_insert: Lets a Levenshtein model insert between the pieces of a term, which may break it.
        shortcuts: Allows what is faster but may change an output: with `precision="auto"` on an x86 CPU,
            matrix products in int8 and dropping hypotheses that are far behind; and on any device,
            swapping a missing term for the model's own word in place of a forced search.
    """

    def __init__(
        self,
        model: PathLike | Model | Sequence[PathLike | Model],
        *,
        src_lang: str | None = None,
        tgt_lang: str | None = None,
        beam: int | None = None,
        sample: bool = False,
        top_k: int | None = None,
        length_penalty: float = 1.0,
        batch_size: int | None = None,
        precision: Precision = "auto",
        max_rounds: int | None = None,
        gap_penalty: float = 0.0,
        allow_insert: bool = False,
        shortcuts: bool = True,
    ) -> None:
        search = SearchOptions(
            beam=beam,
            sample=sample,
            top_k=top_k,
            length_penalty=length_penalty,
            batch_size=batch_size,
            precision=precision,
            max_rounds=max_rounds,
            gap_penalty=gap_penalty,
            allow_insert=allow_insert,
            shortcuts=shortcuts,
        )
        tune_runtime()
        names = [model] if isinstance(model, str | os.PathLike | Model) else model
        if not names:
            raise UserError(suggest_models(src_lang, tgt_lang))
        dtype = search_type(precision, shortcuts)
        models = _open_ensemble(names, dtype)
        cards = [each.card for each in models]
        has_kernels = all(gets_cpu_kernels(card.config, dtype) for card in cards)
        self._models = Ensemble(cards, src_lang, tgt_lang, search, has_cpu_kernels=has_kernels)
        self.src_lang, self.tgt_lang = self._models.languages
        directions = [encoder.direction for encoder in self._models.encoders]
        self._new_backend = jax_backends(models, self._models.patterns, dtype, batch_size, directions)

    def translate(self, lines: Iterable[str], **options: Unpack[TranslateKeywords]) -> list[Translation]:
        """One translation for each line, in order. Takes the options of `stream`."""
        return list(self.stream(lines, **options))

    def stream(
        self,
        lines: Iterable[str],
        *,
        glossary: Glossary | PathLike | None = None,
        terms: Iterable[Any] | PathLike | None = None,
        memory: TranslationMemory | MemoryFiles | None = None,
        term_mode: TermMode = "auto",
        term_match: MatchMode | None = None,
        source_lemmas: bool | None = None,
        margin: float = 2.0,
        n_best: int = 1,
        rerank: bool = True,
        markup: MarkupMode = "auto",
        protect: str | Sequence[str] = (),
        split_sentences: bool = True,
        buffer_size: int = 4096,
        seed: int = 0,
    ) -> Iterator[Translation]:
        """Translates any number of lines in bounded memory.

        Args:
            glossary: Its terms are looked up in each line.
            terms: Instead, each line's own list of `Term`s or their JSON forms, or a file of such lists.
            memory: Its exact matches are used in place of the model, and its best fuzzy match is reported.
            term_mode: `hint` shows terms to a model trained with hints; `force` searches again under
                constraints where a term is missing; `auto` does both; `off` only reports.
            term_match: What counts as a target in the output. By default, what suits the target language.
            source_lemmas: Whether terms match inflected source words. By default, wherever the source
                language has a dictionary.
            margin: A suggested term is forced only if the log-probability falls by less than this.
            n_best: Also return this many outputs, less one, as `alternatives`.
            rerank: Where the likeliest output fails a check or lacks a hinted term, takes a better one of the
                beam.
            markup: `auto` keeps tags, placeholders, addresses and what the model cannot spell; `xml` also
                takes every line for the content of an XML element, in which `&` and `<` are escaped; `off`
                shows the model the text as it is.
            protect: Regular expressions for more text to keep as it is.
            split_sentences: Translates each sentence of a line on its own. Turn it off for input that is
                already segmented.
            buffer_size: How many lines are read ahead and sorted by length.
            seed: For sampling.
        """
        options = TranslateOptions(
            term_mode=term_mode,
            term_match=term_match,
            source_lemmas=source_lemmas,
            margin=margin,
            n_best=n_best,
            rerank=rerank,
            markup=markup,
            protect=protect,
            split_sentences=split_sentences,
        )
        session = open_session(self)
        requests = line_requests(
            lines, session.request(options, glossary, seed, memory), terms, self._models.languages
        )
        return session.translate(requests, buffer_size, raises=True)

    def translate_file(
        self,
        path: PathLike,
        out: PathLike | None,
        *,
        input_format: str = "auto",
        encoding: str | None = None,
        **options: Unpack[TranslateKeywords],
    ) -> list[PlacedTranslation]:
        """Writes the translation of a file to `out`, and returns that of each part. See `stream_files`."""
        return list(self.stream_files(path, out, input_format=input_format, encoding=encoding, **options))

    def stream_files(
        self,
        paths: PathLike | Iterable[PathLike],
        out: PathLike | None,
        *,
        input_format: str = "auto",
        encoding: str | None = None,
        **options: Unpack[TranslateKeywords],
    ) -> Iterator[PlacedTranslation]:
        """Translates files and folders while the results are taken. Also takes the options of `stream`.

        A part that cannot be translated stays as it is, and its result has a finding of the kind "failed".
        So has the last result of a bad file among several. A single bad file raises `UserError`.

        Args:
            out: A file, or a folder for several inputs. "-" is standard output. None writes nothing.
            input_format: By default, what a file's suffix says. "lines" reads any file as plain lines.
            encoding: Of input that is not Unicode.
        """
        listing = list_files(paths, out, input_format, self.src_lang)
        settings = DocumentSettings(self.src_lang, self.tgt_lang, encoding)
        return translate_files(open_session(self), listing, settings, input_format, **options)

    def translate_xliff(
        self,
        path: PathLike,
        out: PathLike,
        *,
        encoding: str | None = None,
        **options: Unpack[TranslateKeywords],
    ) -> list[UnitTranslation]:
        """Writes an XLIFF file to `out` with its empty targets filled. Takes the options of `stream`."""
        listing = Listing([JobFile(os.fspath(path), os.fspath(out))])
        settings = DocumentSettings(self.src_lang, self.tgt_lang, encoding)
        results = translate_files(
            open_session(self), listing, settings, "xliff", raises=True, in_place=True, **options
        )
        return cast(list[UnitTranslation], list(results))

    def score(self, sources: Iterable[str], translations: Iterable[str]) -> list[float]:
        """The model's score for each translation of its source, on the scale of `Translation.score`."""
        require(
            not self._models.is_levenshtein,
            "A Levenshtein model gives no probability to a whole sentence. Score with an autoregressive one.",
        )
        sources = list(sources)
        translations = list(translations)
        require(
            len(sources) == len(translations),
            f"{len(sources)} sources have {len(translations)} translations.",
        )
        jobs = list(map(self._score_job, sources, translations))
        totals = TaskLoop(self._new_backend()).run(gather(jobs))
        divisor = self._models.beam_config.divisor
        return [total / divisor(len(job.output)) for total, job in zip(totals, jobs, strict=True)]

    def _score_job(self, source: str, translation: str) -> ScoreJob:
        source, translation = (unicodedata.normalize("NFC", text).strip() for text in (source, translation))
        inputs = [encoder.plain(source).input for encoder in self._models.encoders]
        output = self._models.encoders[0].encode_target(translation)
        if max(len(inputs[0].ids), len(output)) > (limit := 4 * self._models.max_length):
            raise UserError(f"The pair that starts {source[:40]!r} has over {limit} subwords. Split it.")
        return ScoreJob(inputs, output, is_exact=True)


def open_session(translator: Translator) -> Session:
    """For the package's own callers whose lines differ in options, or keep coming: files and the server."""
    return Session(translator._models, translator._new_backend())


def _open_ensemble(names: Sequence[PathLike | Model], dtype: str) -> list[Model]:
    models = [name if isinstance(name, Model) else open_model(name, dtype) for name in names]
    for number, model in enumerate(models, 1):
        if model.card.config.edits and len(models) > 1:
            raise UserError(
                f"Model {number} is a Levenshtein model. An ensemble averages predictions of the next token, "
                "which it does not make. Use it alone."
            )
        if model.card.vocabulary.fingerprint != models[0].card.vocabulary.fingerprint:
            raise UserError(
                f"Models 1 and {number} of the ensemble have different vocabularies. "
                f"Prepare the data of both with the same {option('vocab')}."
            )
    return models
