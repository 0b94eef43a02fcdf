"""Plants damage in reference translations, and counts how much of it `check` finds.

python -m benchmarks.planted_damage law-deen/dev.de law-deen/dev.en --src-lang de --tgt-lang en
"""

import argparse
import collections
import random
import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from ssp_jax import check
from ssp_jax.formats.lines import read_aligned
from ssp_jax.text_table import text_table

Pairs: TypeAlias = Sequence[tuple[str, str]]
Planter: TypeAlias = Callable[[Pairs, random.Random], Iterator[tuple[str, str]]]


def untouched(pairs: Pairs, rng: random.Random) -> Iterator[tuple[str, str]]:
    yield from pairs


def paragraphs(size: int, dropped: int) -> Planter:
    """Joins each line with the next ones, and leaves `dropped` of them out of the translation."""

    def plant(pairs: Pairs, rng: random.Random) -> Iterator[tuple[str, str]]:
        for start in range(len(pairs) - size + 1):
            group = pairs[start : start + size]
            kept = sorted(rng.sample(range(size), size - dropped))
            yield " ".join(source for source, _ in group), " ".join(group[i][1] for i in kept)

    return plant


def changed_number(pairs: Pairs, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Changes one digit."""
    for source, target in pairs:
        if digits := [match.start() for match in re.finditer("[0-9]", target)]:
            at = rng.choice(digits)
            yield source, target[:at] + rng.choice("123456789".replace(target[at], "")) + target[at + 1 :]


def lost_negation(pairs: Pairs, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Takes the one "not" or "nicht" out of a line."""
    for source, target in pairs:
        damaged, count = re.subn(r" (?:not|nicht)\b", "", target)
        if count == 1:
            yield source, damaged


def copy(pairs: Pairs, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Gives the source as its translation, wherever the reference has other words."""
    for source, target in pairs:
        if re.findall(r"[^\W\d]+", source) != re.findall(r"[^\W\d]+", target):
            yield source, source


def repeat(pairs: Pairs, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Says a phrase of one to six words once, twice or three times more."""
    for source, target in pairs:
        words = re.findall(r"[\u4e00-\u9fff]{1,2}\s*|[^\s\u4e00-\u9fff]+\s*", target + " ")
        start = rng.randrange(max(len(words), 1))
        end = start + rng.randint(1, 6)
        yield source, "".join(words[:end] + words[start:end] * rng.randint(1, 3) + words[end:]).strip()


# Each with the kind of finding that names it.
DAMAGE: dict[str, tuple[Planter, str | None]] = {
    "untouched": (untouched, None),
    "untouched, two lines joined": (paragraphs(2, 0), None),
    "one of two lines dropped": (paragraphs(2, 1), "omission"),
    "one of four lines dropped": (paragraphs(4, 1), "omission"),
    "changed number": (changed_number, "number"),
    "lost negation": (lost_negation, "negation"),
    "copy": (copy, "untranslated"),
    "repeat": (repeat, "repetition"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("reference")
    parser.add_argument("--src-lang", required=True)
    parser.add_argument("--tgt-lang", required=True)
    parser.add_argument("--lines", type=int, default=500, help="how many, from the start")
    args = parser.parse_args()
    pairs = [(source, target) for source, target in read_aligned(args.source, args.reference)][: args.lines]

    rows = [["Damage", "Lines", "Flagged", "As its kind", "CPU ms a line"]]
    alarms: collections.Counter[str] = collections.Counter()
    for name, (plant, kind) in DAMAGE.items():
        if not (damaged := list(plant(pairs, random.Random(0)))):
            continue
        sources, targets = zip(*damaged, strict=True)
        start = time.process_time()
        results = check(targets, src=sources, src_lang=args.src_lang, tgt_lang=args.tgt_lang).results
        cost = 1000 * (time.process_time() - start) / len(results)
        kinds = [{finding.kind for finding in result.review} for result in results]
        flagged = sum(map(bool, kinds)) / len(kinds)
        named = f"{sum(kind in own for own in kinds) / len(kinds):.1%}" if kind else ""
        rows.append([name, str(len(kinds)), f"{flagged:.1%}", named, f"{cost:.2f}"])
        if plant is untouched:
            alarms.update(found for own in kinds for found in own)
    print(text_table(rows, figures=True))
    print("Findings in the untouched lines:", ", ".join(f"{n} {kind}" for kind, n in alarms.most_common()))


if __name__ == "__main__":
    main()
