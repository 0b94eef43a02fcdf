"""Looks at a glossary and at what it matches, converts it, audits it against translations, or mines one."""

import argparse
import collections
import itertools
import json
import logging
import sys
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ssp_jax.cli import options
from ssp_jax.errors import UserError
from ssp_jax.terms.term import Term

if TYPE_CHECKING:
    from ssp_jax.terms.glossary import Glossary

logger = logging.getLogger(__name__)

_OUTPUT_HELP = "the glossary to write: TBX, xlsx, TSV, CSV or JSON, by the end of its name"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    show = actions.add_parser("show", help="list what was read, skipped or is in doubt", allow_abbrev=False)
    _add_glossary(show)
    show.add_argument("--json", action="store_true", help="print one JSON list of all terms")
    show.set_defaults(action=_show)

    convert = actions.add_parser("convert", help="write a glossary in another format", allow_abbrev=False)
    _add_glossary(convert)
    convert.add_argument("-o", "--out", required=True, metavar="FILE", help=_OUTPUT_HELP)
    convert.set_defaults(action=_convert)

    match = actions.add_parser("match", help="list the terms that each line triggers", allow_abbrev=False)
    _add_glossary(match)
    text = match.add_mutually_exclusive_group()
    text.add_argument(
        "-i", "--input", default="-", metavar="FILE", help="source lines (default: standard input)"
    )
    text.add_argument("--text", help="one source sentence")
    match.add_argument(
        "--json", action="store_true", help="print a --terms file: one JSON list for each line"
    )
    options.add_source_lemmas_option(match)
    match.set_defaults(action=_match)

    audit = actions.add_parser("audit", help="check each entry against translations", allow_abbrev=False)
    _add_glossary(audit)
    _add_corpus_and_output(audit)
    add = audit.add_argument
    add("--term-match", choices=("exact", "lemma", "compound"), help="default: what suits the language")
    options.add_source_lemmas_option(audit)
    add("--min-count", type=int, default=5, metavar="N", help="an entry seen less often is rare (default: 5)")
    add("--min-agreement", type=float, default=0.5, metavar="SHARE", help="to be required (default: 0.5)")
    add(
        "--rare",
        choices=("estimate", "keep"),
        default="estimate",
        help="estimate a rare entry's agreement with the help of the others (default), or keep its strength",
    )
    audit.set_defaults(action=_audit)

    mine = actions.add_parser("mine", help="make a glossary from translations", allow_abbrev=False)
    options.add_language_options(mine)
    options.add_encoding_option(mine)
    _add_corpus_and_output(mine)
    options.add_glossary_options(mine, terms_file=False)
    add = mine.add_argument
    add("--alignments", metavar="FILE", help="word alignments in Pharaoh format, instead of computing them")
    add("--min-count", type=int, metavar="N", help="of a pair (default: 2, or more for a large corpus)")
    add("--min-probability", type=float, default=0.1, metavar="P", help="of a target (default: 0.1)")
    add("--max-words", type=int, default=5, metavar="N", help="of a phrase (default: 5)")
    add("--max-pairs", type=int, metavar="N", help="keep only the best")
    add("--any-language", action="store_true", help="keep phrases that seem to be in the wrong language")
    mine.set_defaults(action=_mine)


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _add_glossary(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="GLOSSARY", help="one or more, highest priority first")
    options.add_language_options(parser)
    options.add_encoding_option(parser)
    options.add_glossary_options(parser, terms_file=False)


def _add_corpus_and_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    corpus = "source and target lines, or one table, TMX, XLIFF or tfds:NAME; repeat to pool corpora"
    add("--train", nargs="+", action="append", required=True, metavar="FILE", help=corpus)
    add("--out", required=True, metavar="FILE", help=_OUTPUT_HELP)
    add("--json", action="store_true", help="print the summary as JSON")
    options.add_corpus_options(parser)


def _check_output(args: argparse.Namespace, *others: str | None) -> None:
    from ssp_jax.storage import check_not_overwritten
    from ssp_jax.terms.writing import check_glossary_name

    check_glossary_name(args.out)
    check_not_overwritten([args.out], [*(args.glossary or ()), *others])


def _write(result: Any, args: argparse.Namespace) -> None:
    result.write(args.out)
    summary = json.dumps(result.to_json()) if args.json else result.to_text()
    print(summary, file=sys.stderr if args.out == "-" else sys.stdout)


def _read_glossary(args: argparse.Namespace) -> "Glossary":
    args.glossary = args.files + (args.glossary or [])
    glossary = options.read_glossary(args, args.src_lang, args.tgt_lang)
    if glossary is None:
        raise UserError("Name a glossary file.")
    return glossary


def _show(args: argparse.Namespace) -> None:
    glossary = _read_glossary(args)
    if args.json:
        print(_as_json(glossary.terms))
    else:
        entries = collections.Counter(term.source for term in glossary.terms)
        for term in glossary.terms:
            print(_describe(term, with_conditions=entries[term.source] > 1))
    for skipped in glossary.skipped:
        logger.info("skipped %s", skipped)
    for remark in glossary.review():
        if remark.kind != "contradiction":  # Reading has warned of those.
            logger.info("%s: %s", remark.kind, remark.message)
    logger.info("Terms read: %s. Lines skipped: %s.", f"{len(glossary):,}", f"{len(glossary.skipped):,}")


def _convert(args: argparse.Namespace) -> None:
    _check_output(args, *args.files)
    glossary = _read_glossary(args)
    glossary.write(args.out)
    logger.info("Terms written: %s. Lines skipped: %s.", f"{len(glossary):,}", f"{len(glossary.skipped):,}")


def _match(args: argparse.Namespace) -> None:
    from ssp_jax.formats.lines import read_lines

    glossary = _read_glossary(args)
    if args.text is None:
        lines: Iterable[str] = read_lines(args.input, encoding=args.encoding, language=args.src_lang)
    else:
        lines = [unicodedata.normalize("NFC", args.text)]
    count = matched = 0
    for count, line in enumerate(lines, 1):
        terms = glossary.match(line, lemmas=args.source_lemmas)
        matched += bool(terms)
        if args.json:
            print(_as_json(terms), flush=True)
        elif terms:
            print(f"{count}: {line}", *(f"    {_describe(term)}" for term in terms), sep="\n", flush=True)
    logger.info("Lines with a term: %s of %s.", f"{matched:,}", f"{count:,}")


def _audit(args: argparse.Namespace) -> None:
    from ssp_jax.mining.audit import audit

    _check_output(args, *args.files, *itertools.chain(*args.train))
    result = audit(
        _read_glossary(args),
        args.train,
        src_lang=args.src_lang,
        tgt_lang=args.tgt_lang,
        term_match=args.term_match,
        source_lemmas=args.source_lemmas,
        min_count=args.min_count,
        min_agreement=args.min_agreement,
        rare=args.rare,
        **options.corpus_options(args),
    )
    _write(result, args)


def _mine(args: argparse.Namespace) -> None:
    from ssp_jax.mining.mine import mine

    _check_output(args, args.alignments, *itertools.chain(*args.train))
    result = mine(
        args.train,
        src_lang=args.src_lang,
        tgt_lang=args.tgt_lang,
        glossary=options.read_glossary(args, args.src_lang, args.tgt_lang),
        alignments=args.alignments,
        min_count=args.min_count,
        min_probability=args.min_probability,
        max_words=args.max_words,
        max_pairs=args.max_pairs,
        check_language=not args.any_language,
        **options.corpus_options(args),
    )
    _write(result, args)


def _as_json(terms: Iterable[Term]) -> str:
    return json.dumps([term.to_json() for term in terms], ensure_ascii=False)


def _describe(term: Term, *, with_conditions: bool = False) -> str:
    parts = [f"{term.source} -> {' | '.join(term.targets) or '(anything)'}"]
    if term.forms:
        parts.append(f"[forms: {' | '.join(term.forms)}]")
    parts += (f"[{text}: {gender}]" for text, gender in term.genders)
    if term.forbidden:
        parts.append(f"[never: {' | '.join(term.forbidden)}]")
    if term.strength != "required":
        parts.append(f"[{term.strength}]")
    if with_conditions and term.part_of_speech:
        parts.append(f"[{term.part_of_speech}]")
    if with_conditions and term.case_sensitive:
        parts.append("[case-sensitive]")
    return "  ".join(parts)
