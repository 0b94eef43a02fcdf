"""The settings of a training run. The defaults are those of Lee et al. (2021)."""

import dataclasses
from typing import Literal

from ssp_jax.config.model import HintConfig, ModelConfig
from ssp_jax.config.schema import Count, Natural, Positive, Rate, Share, Weight
from ssp_jax.errors import require


@dataclasses.dataclass(frozen=True)
class SspConfig:
    """Source-conditioned masked span prediction."""

    gamma: Weight = 0.5  # The weight of the span loss. 0 is the plain baseline.
    ratio: Share = 0.5  # Of each sentence's subwords, those that are chosen.
    span_p: Share = 0.2  # Of the geometric distribution of span lengths.
    max_span: Count | None = 10  # In words. Unset, a span runs on until the budget or the sentence ends.
    mask_rate: Share = 0.8
    random_rate: Share = 0.1  # The remaining chosen subwords stay as they are.
    loss_on: Literal["masked", "all"] = "masked"

    def __post_init__(self) -> None:
        require(self.ratio > 0, "ssp.ratio must be above 0. To switch SSP off, set ssp.gamma=0.")
        require(self.mask_rate + self.random_rate <= 1, "ssp.mask_rate and ssp.random_rate add up to over 1.")


@dataclasses.dataclass(frozen=True)
class RollInConfig:
    """The drafts from which a Levenshtein model learns to insert, besides random reference tokens."""

    first_drafts: Share = 0.0  # Of the sentences, those that start empty or from a few reference phrases.
    own_drafts: Share = 0.0  # Those whose gaps are counted in the model's own draft, less its mistakes.


@dataclasses.dataclass(frozen=True)
class BatchConfig:
    tokens: Count = 4096  # Target tokens in a micro-batch, over all devices.
    accumulate: Count = 2  # Micro-batches in an update.


@dataclasses.dataclass(frozen=True)
class OptimizerConfig:
    """Adam, with a linear warm-up to `learning_rate` and then the `schedule`."""

    learning_rate: Positive = 5e-4
    warmup_steps: Natural = 4000
    schedule: Literal["inverse_sqrt", "linear", "constant"] = "inverse_sqrt"  # `linear` is 0 at max_steps.
    beta1: Rate = 0.9
    beta2: Rate = 0.98
    epsilon: Positive = 1e-8
    weight_decay: Weight = 0.0
    clip_norm: Positive | None = None
    relative: bool = False  # Scale each tensor's update by its size, so one rate suits any pretrained model.
    freeze_embeddings: bool = False  # With a model to start from: all but those of new pieces and symbols.
    start_share: Rate = 0.0  # With a model to start from: the share of its layers in the final weights.


@dataclasses.dataclass(frozen=True)
class ValidationConfig:
    every: Count = 500  # Updates.
    metric: Literal["bleu", "term_usage", "loss"] = "bleu"  # Picks the best checkpoint.
    patience: Count | None = 100  # Validations without a new best before training stops.
    beam: Count = 5
    sentences: Count | None = None  # Translate only this many of the validation sentences.


@dataclasses.dataclass(frozen=True)
class CheckpointConfig:
    """A checkpoint is saved at each validation, at the end, on a signal, and by these rules."""

    every: Count | None = None  # Updates.
    minutes: Positive = 10.0
    keep: Count = 3  # The newest ones. The best is always kept.


@dataclasses.dataclass(frozen=True)
class MeshConfig:
    """Devices on each axis of the mesh."""

    data: Count | None = None  # Unset: all that the other axes leave.
    fsdp: Count = 1
    tensor: Count = 1


@dataclasses.dataclass(frozen=True)
class TrainConfig:
    model: ModelConfig = dataclasses.field(default_factory=ModelConfig)
    hints: HintConfig = dataclasses.field(default_factory=HintConfig)
    ssp: SspConfig = dataclasses.field(default_factory=SspConfig)
    roll_in: RollInConfig = dataclasses.field(default_factory=RollInConfig)
    batch: BatchConfig = dataclasses.field(default_factory=BatchConfig)
    optimizer: OptimizerConfig = dataclasses.field(default_factory=OptimizerConfig)
    validation: ValidationConfig = dataclasses.field(default_factory=ValidationConfig)
    checkpoint: CheckpointConfig = dataclasses.field(default_factory=CheckpointConfig)
    mesh: MeshConfig = dataclasses.field(default_factory=MeshConfig)
    max_steps: Count = 300_000
    seed: Natural = 1
    label_smoothing: Rate = 0.1
    precision: Literal["auto", "float32", "bfloat16"] = "auto"  # `auto`: bfloat16 on accelerators.
    attention: Literal["plain", "cudnn"] = "plain"  # The kernel of the training step.
    remat: bool = False  # Recompute each layer's activations in the backward pass, to save memory.
    log_every: Count = 50

    def __post_init__(self) -> None:
        if self.model.edits:
            require(
                self.ssp.gamma == 0,
                "SSP needs a left-to-right decoder, which a Levenshtein model lacks. Set ssp.gamma=0.",
            )
            require(
                self.validation.beam == 1,
                "A Levenshtein model refines one draft, and has no beam. Set validation.beam=1.",
            )
            require(
                self.hints.layout == "none",
                "A Levenshtein model takes terms in its first draft, not as hints. Set hints.layout=none.",
            )
        if self.hints.layout == "leca":
            object.__setattr__(self, "model", dataclasses.replace(self.model, segments=True))
