# What `ssp adapt` runs. It sets max_steps, validation.every and precision from the corpus and the machine.
extends: finetune
model: {dropout: 0.0}
hints: {layout: tag, mask_source: false, share: 0.8, decoy_share: 0.25, weight: 3}
batch: {tokens: 768}
optimizer: {learning_rate: 3.0e-3, warmup_steps: 20, freeze_embeddings: true, start_share: 0.5}
validation: {metric: loss, patience: 2, beam: 1, sentences: 32}
label_smoothing: 0.0
