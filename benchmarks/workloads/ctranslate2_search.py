"""Beam search with CTranslate2 on all cores, from text to text."""

import json
import os
import sys
import time

import ctranslate2
import sentencepiece

job = json.load(sys.stdin)
pieces = sentencepiece.SentencePieceProcessor(model_file=f"{job['export']}/source.spm")
translator = ctranslate2.Translator(
    job["export"], compute_type=job["precision"], intra_threads=len(os.sched_getaffinity(0))
)


def translate(lines: list[str]) -> list[str]:
    batch = [[*pieces.encode_as_pieces(job["prefix"] + line), "</s>"] for line in lines]
    results = translator.translate_batch(batch, beam_size=5, max_batch_size=32)
    return [pieces.decode_pieces(result.hypotheses[0]) for result in results]


translate(job["lines"][:4])
start = time.perf_counter()
outputs = translate(job["lines"])
print(json.dumps({"rate": len(outputs) / (time.perf_counter() - start), "outputs": outputs}))
