"""Beam search with transformers, in batches sorted by length, from text to text."""

import json
import sys
import time

import torch
import transformers

job = json.load(sys.stdin)
device, size = "cuda" if torch.cuda.is_available() else "cpu", 128
tokenizer = transformers.AutoTokenizer.from_pretrained(job["export"])
model = transformers.AutoModelForSeq2SeqLM.from_pretrained(job["export"], dtype=job["precision"]).to(device)


def translate(lines: list[str]) -> list[str]:
    prompts = [job["prefix"] + line for line in lines]
    batch = tokenizer(prompts, return_tensors="pt", padding=True).to(device)
    ids = model.generate(**batch, num_beams=5, max_length=2 * batch.input_ids.shape[1] + 12)
    return tokenizer.batch_decode(ids, skip_special_tokens=True)


def translate_all() -> list[str]:
    ordered = sorted(job["lines"], key=len)
    found: dict[str, str] = {}
    for first in range(0, len(ordered), size):
        part = ordered[first : first + size]
        found.update(zip(part, translate(part), strict=True))
    return [found[line] for line in job["lines"]]


translate_all()  # Some kernels are chosen anew for each shape.
start = time.perf_counter()
outputs = translate_all()
print(json.dumps({"rate": len(outputs) / (time.perf_counter() - start), "outputs": outputs}))
