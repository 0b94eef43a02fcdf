"""Runs this project and its peers in turn on the same text, and prints medians and ratios.

python -m benchmarks.speed --peers PYTHON --train train.de train.en --test test.en test.de [PART ...]

Each measurement is a process of its own, from benchmarks/workloads. docs/performance.md says how to install
the peers. Only the part `input` needs TensorFlow.
"""

import argparse
import dataclasses
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jax

from ssp_jax import export_model
from ssp_jax.config.loading import load_config
from ssp_jax.corpus.prepared import MANIFEST, PreparedCorpus
from ssp_jax.corpus.shards import MAX_SHARD_EXAMPLES, shard_names
from ssp_jax.formats.lines import read_aligned
from ssp_jax.loading import open_model
from ssp_jax.metrics.quality import chrf_tally
from ssp_jax.vocab.subword_training import tally_words, train_vocabulary

_VOCAB_SIZE, _MAX_LENGTH = 4000, 95
_MANY_SHARDS = 999
_SSP = sys.executable, "-m", "ssp_jax"
_WORKLOADS = Path(__file__).parent / "workloads"
_LINE = "Read the package leaflet before you take this medicine."
_GLOSSARY = "en\tde\nmedicine\tArzneimittel\npackage leaflet\tGebrauchsinformation\n"
# A process starts with its parent's peak memory, so a small one stands between.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print("", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""

Figures = dict[str, float]


@dataclasses.dataclass(frozen=True)
class Bench:
    args: argparse.Namespace
    folder: Path

    def training(self) -> None:
        peer = "torch_train" if self.args.gpu else "sockeye_train"
        for preset, steps in [("base", 100)] if self.args.gpu else [("tiny", 150), ("base", 4)]:
            job = self._training_job(preset, steps)
            runs = {name: self._workload(name, job) for name in (peer, "ssp_train")}
            if preset == "base":
                if not self.args.gpu:
                    runs["ssp_train in bfloat16"] = self._workload(
                        "ssp_train", job | {"precision": "bfloat16"}
                    )
                runs["ssp_train with SSP"] = self._workload("ssp_train", job | {"gamma": 0.5})
            self._compare(f"Training {preset}, in real target tokens/s", runs)

    def search(self) -> None:
        """Whole processes, after a first run has filled our cache. The ratios are to the peer in float32."""
        sources, references = zip(*read_aligned(*self.args.test), strict=True)
        model, export = open_model(self.args.search_model), self.folder / "export"
        export_model(model, export, to="huggingface" if self.args.gpu else "ctranslate2")
        direction = model.card.directions[0]
        prefix = f"{model.card.vocabulary.decode(direction.prefix)} ".lstrip()

        def translating(*command: str) -> Callable[[], Figures]:
            def measure() -> Figures:
                output, figures = _run(command, "\n".join(sources))
                chrf = chrf_tally(output.splitlines(), references).score() or 0.0
                return {"rate": len(sources) / figures["seconds"], "chrF": chrf, "MiB": figures["MiB"]}

            return measure

        peer, low = ("transformers", "bfloat16") if self.args.gpu else ("ctranslate2", "int8")
        script = self.args.peers, str(_WORKLOADS / f"{peer}_search.py"), str(export), prefix
        runs = {
            f"{peer} {precision}, beam {beam}": translating(*script, precision, beam)
            for beam in "53"
            for precision in ("float32", low)
        }
        languages = f"--src-lang={direction.src_lang}", f"--tgt-lang={direction.tgt_lang}"
        runs["ssp translate"] = translating(*_SSP, "translate", self.args.search_model, *languages)
        runs["ssp translate"]()
        self._compare("Translating, in sentences/s", runs)

    def forcing(self) -> None:
        """Whole processes with and without `--terms`, and with them in the `--baseline` checkout."""
        source, terms = self.args.terms
        command = "-m", "ssp_jax", "translate", self.args.search_model, "--src-lang=en", "--tgt-lang=de"
        commands = {
            "free": [sys.executable, *command],
            "forced": [sys.executable, *command, f"--terms={terms}"],
        }
        if self.args.baseline:
            commands["baseline, forced"] = [*self._baseline_python(), *command, f"--terms={terms}"]
        self._compare_warm("Forcing, in seconds", commands, Path(source).read_text("utf-8"))

    def input(self) -> None:
        """Beside the `--baseline` checkout, if one is given. Then on more shards than stay in memory."""

        def compare(title: str, job: dict[str, Any], variants: Mapping[str, dict[str, Any]]) -> None:
            runs = {"baseline": self._baseline_input(job)} if self.args.baseline else {}
            runs |= {name: self._workload("ssp_input", job | more) for name, more in variants.items()}
            self._compare(f"Input from {title}, hints {job['layout']}, in real target tokens/s", runs)

        data = self._prepared()
        for layout in "none", "leca", "tag":
            compare("the corpus", {"data": str(data), "layout": layout, "windows": 36}, {"all cores": {}})
        job = {"data": str(self._repeated(data)), "layout": "tag", "windows": 8}
        variants: dict[str, Any] = {
            "all cores": {},
            "one core": {"one_core": True},
            "one of two hosts": {"hosts": 2},
        }
        compare(f"{_MANY_SHARDS} shards", job, variants)

    def start(self) -> None:
        """One line with two terms to force, run again, beside a process that only starts JAX."""
        (glossary := self.folder / "terms.tsv").write_text(_GLOSSARY)
        options = "--src-lang=en", "--tgt-lang=de", f"--glossary={glossary}"
        commands = {
            "starting JAX": [sys.executable, "-c", "import jax; jax.devices()"],
            "ssp --help": [*_SSP, "--help"],
            "ssp translate": [*_SSP, "translate", self.args.search_model, *options],
        }
        self._compare_warm("Whole commands, in seconds", commands, _LINE)

    def _compare_warm(self, title: str, commands: Mapping[str, Sequence[str]], text: str) -> None:
        """Times the commands on `text`, after each has run once to fill its caches."""

        def timed(command: Sequence[str]) -> Callable[[], Figures]:
            _run(command, text)
            return lambda: _run(command, text)[1]

        self._compare(title, {name: timed(each) for name, each in commands.items()})

    def _compare(self, title: str, runs: Mapping[str, Callable[[], Figures]]) -> None:
        """Takes turns, so that a change in the machine's speed hits all alike. Ratios are to the first."""
        rounds = [{name: run() for name, run in runs.items()} for _ in range(self.args.repeats)]
        print(f"\n{title}")
        for name in runs:
            main, *others = rounds[0][name]
            values = [each[name][main] for each in rounds]
            ratio = statistics.median(each[name][main] / next(iter(each.values()))[main] for each in rounds)
            notes = "".join(
                f"  {key} {statistics.median(r[name][key] for r in rounds):.2f}" for key in others
            )
            spread = f"({min(values):,.2f} to {max(values):,.2f})"
            print(
                f"  {name:<32}{statistics.median(values):>12,.2f} {spread}  {ratio:.2f}x{notes}", flush=True
            )

    def _workload(self, name: str, job: Mapping[str, Any]) -> Callable[[], Figures]:
        python = sys.executable if name.startswith("ssp_") else self.args.peers
        script = _WORKLOADS / f"{name}.py"
        return lambda: json.loads(_run([python, str(script)], json.dumps(job))[0].splitlines()[-1])

    def _training_job(self, preset: str, steps: int) -> dict[str, Any]:
        """The same subwords for all, as lines of numbers."""
        files = [self.folder / f"ids.{language}" for language in ("de", "en")]
        if not files[0].exists():
            german, english = zip(*read_aligned(*self.args.train), strict=True)
            vocabulary = train_vocabulary(
                tally_words(german, "de") + tally_words(english, "en"), _VOCAB_SIZE, "bpe", ()
            )
            encoded = (
                (vocabulary.encode(de, "de", "source").ids, vocabulary.encode(en, "en", "target").ids)
                for de, en in zip(german, english, strict=True)
            )
            kept = [pair for pair in encoded if all(0 < len(ids) <= _MAX_LENGTH for ids in pair)]
            for file, side in zip(files, zip(*kept, strict=True), strict=True):
                file.write_text("".join(" ".join(map(str, ids)) + "\n" for ids in side))
        config = load_config(preset)
        sizes = {"vocab_size": _VOCAB_SIZE, "max_length": _MAX_LENGTH, "steps": steps, "gamma": 0}
        tokens = config.batch.tokens * 8 if self.args.gpu else min(config.batch.tokens, 2048)
        return {
            "preset": preset,
            "files": list(map(str, files)),
            "tokens": tokens,
            **dataclasses.asdict(config.model),
            **sizes,
        }

    def _prepared(self) -> Path:
        """By the baseline if there is one, since it may not read later shards."""
        data, terms = self.folder / "data", [f"--glossary={self.args.glossary}"] * bool(self.args.glossary)
        options = (
            "--src-lang=de",
            "--tgt-lang=en",
            f"--vocab-size={_VOCAB_SIZE}",
            f"--max-length={_MAX_LENGTH}",
        )
        command = "-m", "ssp_jax", "prepare", "--train", *self.args.train, *options, *terms, f"--out={data}"
        _run([*self._baseline_python(), *command])
        return data

    def _repeated(self, data: Path) -> Path:
        """A large corpus whose shards are those of `data`, over and over."""
        corpus, copy = PreparedCorpus.open(data), shutil.copytree(data, self.folder / "repeated")
        size = _MANY_SHARDS * MAX_SHARD_EXAMPLES
        for name, shard in zip(shard_names("train", size), itertools.cycle(corpus.shard_files("train"))):
            (copy / name).symlink_to(shard)
        manifest = json.loads((copy / MANIFEST).read_text())
        manifest["sizes"]["train"] = size
        (copy / MANIFEST).write_text(json.dumps(manifest))
        return copy

    def _baseline_input(self, job: Mapping[str, Any]) -> Callable[[], Figures]:
        command = *self._baseline_python(), f"{self.args.baseline}/benchmarks/workloads/ssp_input.py"
        return lambda: json.loads(_run(command, json.dumps(job))[0])

    def _baseline_python(self) -> list[str]:
        path = ["env", f"PYTHONPATH={self.args.baseline}"] if self.args.baseline else []
        return [*path, sys.executable, "-P"]


def _run(command: Sequence[str], text: str = "") -> tuple[str, Figures]:
    """The command's output, its time and its peak memory."""
    start = time.perf_counter()
    launcher = sys.executable, "-S", "-c", _LAUNCHER
    done = subprocess.run([*launcher, *command], input=text, capture_output=True, encoding="utf-8")
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stderr[-3000:]}")
    return done.stdout, {"seconds": seconds, "MiB": int(done.stderr.split()[-1]) / 1024}


def _choose_devices(args: argparse.Namespace) -> None:
    """Keeps this process off the GPU, whose memory the workloads need, and them on the kind asked for."""
    jax.config.update("jax_platforms", "cpu")
    if args.gpu:  # Both libraries would carry on with the CPU.
        _run([sys.executable, "-c", "import jax; jax.devices('cuda')"])
        _run([args.peers, "-c", "import torch; torch.cuda.init()"])
    else:
        os.environ.update(JAX_PLATFORMS="cpu", CUDA_VISIBLE_DEVICES="")


def main() -> None:
    parts = ["training", "search", "forcing", "input", "start"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", default=parts, help=f"of {', '.join(parts)} (default: all)")
    add("--peers", default=sys.executable, metavar="PYTHON", help="the interpreter that has the peers")
    add("--train", nargs=2, required=True, metavar=("DE", "EN"))
    add("--test", nargs=2, required=True, metavar=("SOURCE", "REFERENCE"), help="for `search`")
    add("--terms", nargs=2, metavar=("SOURCE", "TERMS"), help="English lines and their terms, for `forcing`")
    add("--search-model", default="hf:google-t5/t5-small", help="for `search`, `forcing` and `start`")
    add("--glossary", help="German to English, for the hints of `input`")
    add("--baseline", metavar="CHECKOUT", help="an earlier version to compare `forcing` and `input` with")
    add("--gpu", action="store_true", help="compare on a GPU, with PyTorch and transformers as the peers")
    add("--repeats", type=int, default=3)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    if "forcing" in args.parts and not args.terms:
        if args.parts is not parts:
            parser.error("the part forcing needs --terms")
        parts.remove("forcing")
    _choose_devices(args)
    with tempfile.TemporaryDirectory() as folder:
        for part in args.parts:
            getattr(Bench(args, Path(folder)), part)()


if __name__ == "__main__":
    main()
