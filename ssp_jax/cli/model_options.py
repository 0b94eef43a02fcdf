"""The options of the commands that run a model."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ssp_jax.cli.options import add_encoding_option, add_language_options

if TYPE_CHECKING:
    from ssp_jax.translation.translator import Translator

_TRANSLATOR_OPTIONS = (
    *("src_lang", "tgt_lang", "length_penalty", "batch_size", "precision"),
    *("beam", "sample", "top_k", "max_rounds", "gap_penalty", "allow_insert", "shortcuts"),
)


def add_model_options(parser: argparse.ArgumentParser) -> argparse.Action:
    """Returns the argument that names the models."""
    models = parser.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help="a run, a model folder or hf:OWNER/NAME; several form an ensemble",
    )
    add_language_options(parser, required=False)
    add_encoding_option(parser)
    parser.add_argument(
        "--length-penalty",
        type=float,
        default=1.0,
        metavar="POWER",
        help="a score is log-probability / length^POWER (default: 1)",
    )
    parser.add_argument("--batch-size", type=int, metavar="N", help="sentences on each device at a time")
    parser.add_argument("--precision", choices=["auto", "float32", "bfloat16"], default="auto")
    return models


def add_search_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("search").add_argument
    add("--beam", type=int, metavar="N", help="default: 5")
    add_shortcuts_option(add)
    add("--sample", action="store_true", help="draw each token by its probability instead")
    add("--top-k", type=int, metavar="K", help="sample from only the K likeliest tokens")
    add("--seed", type=int, default=0, help="for sampling")
    add = parser.add_argument_group("a Levenshtein model").add_argument
    add("--max-rounds", type=int, metavar="N", help="of refinement (default: 10)")
    add("--gap-penalty", type=float, default=0.0, metavar="NATS", help="the cost of inserting nothing")
    add("--allow-insert", action="store_true", help="leave the gaps inside a term open")


def add_shortcuts_option(add: Callable[..., argparse.Action]) -> None:
    add(
        "--no-shortcuts",
        dest="shortcuts",
        action="store_false",
        help="turn off all that is faster but may change an output",
    )


def translator_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `Translator` that the command has options for."""
    return {name: getattr(args, name) for name in _TRANSLATOR_OPTIONS if name in args}


def open_translator(args: argparse.Namespace) -> "Translator":
    from ssp_jax.translation.translator import Translator

    return Translator(args.models, **translator_options(args))
