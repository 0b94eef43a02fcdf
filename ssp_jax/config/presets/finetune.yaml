# For `--init MODEL`, which supplies the model's shape.
model: {dropout: 0.1}
ssp: {gamma: 0}  # In a short fine-tuning it takes longer and gains nothing: see docs/results.md.
batch: {tokens: 1024, accumulate: 1}
optimizer: {learning_rate: 3.0e-3, relative: true, warmup_steps: 10, schedule: linear, clip_norm: 1.0}
validation: {every: 500, patience: 5}
max_steps: 2000
log_every: 10
