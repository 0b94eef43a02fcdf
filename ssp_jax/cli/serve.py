"""Keep models in memory, for tools that speak DeepL's or LibreTranslate's protocol and for a browser."""

import argparse
import typing

import ssp_jax
from ssp_jax.cli.model_options import add_shortcuts_option, translator_options
from ssp_jax.cli.options import add_encoding_option, add_glossary_options, glossary_options
from ssp_jax.terms.term import MatchMode

_PASSED_ON = (
    *("host", "port", "store", "key_file", "max_requests", "buffer_size", "warm_width"),
    *("glossary", "term_mode", "term_match", "source_lemmas", "protect"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "models", nargs="+", metavar="MODEL", help="a run, a model folder or hf:OWNER/NAME; each serves alone"
    )
    add("--src-lang", metavar="LANG", help="serve only this source language, or these: de,fr")
    add("--tgt-lang", metavar="LANG", help="likewise for the target")
    add(
        "--host", default="127.0.0.1", help="any address but loopback needs --key-file (default: %(default)s)"
    )
    add("--port", type=int, default=5000, metavar="N", help="0 takes a free one (default: %(default)s)")
    add("--store", metavar="FOLDER", help="keep the glossaries that clients upload")
    add("--key-file", metavar="FILE", help="one key on each line; every request then needs one")
    add_glossary_options(parser, terms_file=False)
    add_encoding_option(parser)
    add("--term-mode", choices=["auto", "off", "hint", "force"], default="auto")
    add("--term-match", choices=typing.get_args(MatchMode), help="default: what suits the target language")
    add("--source-lemmas", action=argparse.BooleanOptionalAction, help="as in `ssp translate`")
    add("--protect", action="append", default=[], metavar="REGEX", help="more text to keep; repeatable")
    add = parser.add_argument_group("speed").add_argument
    add("--beam", type=int, metavar="N", help="default: 5")
    add_shortcuts_option(add)
    add("--precision", choices=["auto", "float32", "bfloat16"], default="auto")
    add("--batch-size", type=int, metavar="N", help="sentences on each device at a time")
    add("--buffer-size", type=int, default=48, metavar="N", help="sentences that a model holds (default: 48)")
    add("--max-requests", type=int, default=256, metavar="N", help="under way at a time (default: 256)")
    add(
        "--warm-width",
        type=int,
        default=64,
        metavar="N",
        help="first compile for sentences of up to N subwords; 0 for none (default: 64)",
    )


def run(args: argparse.Namespace) -> None:
    ssp_jax.serve(
        args.models,
        glossary_options=glossary_options(args),
        **translator_options(args),
        **{name: getattr(args, name) for name in _PASSED_ON},
    )
