"""Measures loading and forcing with a random model of the shape of NLLB-200-distilled-600M.

python benchmarks/large_model.py FOLDER

The first run writes the model, 2.5 GB, into FOLDER. Exits with 1 if loading takes over 1.3 times the weights.
"""

import argparse
import concurrent.futures
import json
import multiprocessing
import random
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from ssp_jax.vocab.vocabulary import ModelProto

LARGEST_PEAK = 1.3
PRECISIONS = "auto", "float32", "bfloat16"
PIECES, IDS, SHARDS = 256_000, 256_206, 3
ALPHABETS = [range(0x61, 0x7B)] * 5 + [range(0x430, 0x450), range(0x627, 0x64B), range(0x905, 0x939)]
HAN = range(0x4E00, 0x6E00)


def write_tokenizer(folder: Path) -> None:
    """Pieces of up to 16 characters in five scripts, about as long as NLLB's."""
    rng = random.Random(0)
    pieces = dict.fromkeys(["▁", ".", *(chr(code) for codes in (*ALPHABETS, HAN) for code in codes)])
    while len(pieces) < PIECES - 3:
        codes = rng.choices(rng.choice(ALPHABETS), k=min(int(rng.gammavariate(4, 1.3)) + 1, 15))
        pieces["▁" * rng.randrange(2) + "".join(map(chr, codes))] = None
    model = ModelProto(trainer_spec={"model_type": "BPE"})
    for piece, kind in ("<unk>", "UNKNOWN"), ("<s>", "CONTROL"), ("</s>", "CONTROL"):
        model.pieces.add(piece=piece, type=kind)
    for rank, piece in enumerate(pieces):
        model.pieces.add(piece=piece, score=-rank)
    (folder / "sentencepiece.bpe.model").write_bytes(model.SerializeToString())
    languages = {"additional_special_tokens": ["deu_Latn", "eng_Latn"]}
    (folder / "tokenizer_config.json").write_text(json.dumps(languages))


def write_model(folder: Path) -> None:
    import safetensors.numpy

    from ssp_jax.checkpoints.model_folder import ModelCard
    from ssp_jax.families import m2m100
    from ssp_jax.families.table import open_vocabulary

    folder.mkdir(parents=True, exist_ok=True)
    write_tokenizer(folder)
    settings = {"model_type": "m2m_100", "tokenizer_class": "NllbTokenizer", "vocab_size": IDS}
    (folder / "config.json").write_text(json.dumps(settings))  # transformers' default sizes are this model's.
    card = ModelCard(m2m100.model_config(settings), open_vocabulary(folder), ())
    shapes = {name: leaf.shape[::-1] for name, leaf in card.architecture().shapes.items()}
    shapes["embedding"] = IDS, card.config.width
    noise = 0.02 * np.random.default_rng(0).standard_normal(1_000_003, np.float32)
    index: dict[str, str] = {}
    for number in range(SHARDS):
        shard = {
            m2m100.weight_name(name, card.config): np.resize(noise, shapes[name]) + name.endswith(".scale")
            for name in list(shapes)[number::SHARDS]
        }
        safetensors.numpy.save_file(shard, folder / f"model-{number}.safetensors")
        index |= dict.fromkeys(shard, f"model-{number}.safetensors")
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": index}))


def measure_loading(folder: Path, precision: str, with_tables: bool) -> float:
    """Prints the figures of one `Translator`, and returns its peak memory over the size of its weights."""
    import jax

    from ssp_jax import Translator
    from ssp_jax.search.patterns import PatternCompiler

    jax.local_devices()
    before, start = psutil.Process().memory_info().rss, time.process_time()
    translator = Translator(folder, src_lang="en", tgt_lang="de", precision=precision)  # type: ignore[arg-type]
    seconds, peak = time.process_time() - start, 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    size = sum({array.unsafe_buffer_pointer(): array.nbytes for array in jax.live_arrays()}.values())
    print(
        f"{folder.name} in {precision}: {size / 1e9:.2f} GB of weights in {seconds:.1f} s of CPU. "
        f"Peak: {(peak - before) / size:.2f} times that, or {peak / size:.2f} with Python and JAX."
    )
    if with_tables:
        pieces, start = translator._models.vocabulary.pieces, time.process_time()
        table = PatternCompiler(pieces, lambda _: []).token_bytes
        print(f"Forcing's tables, {table.shape}: {time.process_time() - start:.2f} s of CPU.")
    return (peak - before) / size


def store(folder: Path, out: Path) -> None:
    from ssp_jax import import_model

    import_model(folder).save(out)


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """A process has only one peak."""
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stored", action="store_true", help="also measure the model after `ssp import`")
    args = parser.parse_args()
    original, imported = args.folder / "safetensors", args.folder / "imported"
    if not (original / "model.safetensors.index.json").exists():
        in_new_process(write_model, original)
    peaks = [in_new_process(measure_loading, original, p, p == "float32") for p in PRECISIONS]
    if args.stored:
        if not imported.exists():
            in_new_process(store, original, imported)
        peaks += [in_new_process(measure_loading, imported, p, False) for p in PRECISIONS]
    return int(max(peaks) > LARGEST_PEAK)


if __name__ == "__main__":
    sys.exit(main())
