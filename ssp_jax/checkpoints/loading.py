"""Opens a stored model: a model folder, a run (meaning its best checkpoint), or one checkpoint of a run."""

from typing import Any

from etils import epath

from ssp_jax.checkpoints import model_folder, orbax_io
from ssp_jax.checkpoints.model_folder import Model, ModelCard
from ssp_jax.checkpoints.run_folder import RunFolder
from ssp_jax.errors import UserError
from ssp_jax.model.placement import place, prepare_for
from ssp_jax.storage import PathLike, absolute


def run_of(path: PathLike) -> RunFolder | None:
    """The run that `path` is, or is a checkpoint of."""
    folder = absolute(path)
    if (run := RunFolder(folder)).exists():
        return run
    run = RunFolder(folder.parent.parent)
    is_checkpoint = folder.name.isdecimal() and folder == run.checkpoint(int(folder.name))
    return run if is_checkpoint and run.exists() and folder.is_dir() else None


def locate_model(path: PathLike) -> tuple[ModelCard, epath.Path]:
    """The model's description and the Orbax checkpoint that holds its weights."""
    folder = absolute(path)
    if (folder / model_folder.MANIFEST).exists():
        return model_folder.read_card(folder), folder / "weights"
    if run := run_of(path):
        return run.card(), run.checkpoint(run.best_step()) if folder == run.path else folder
    if (run := RunFolder(folder.parent.parent)).exists() and folder.is_dir():  # A checkpoint set aside.
        return run.card(), folder
    problem = "is neither a run nor a model folder" if folder.exists() else "does not exist"
    raise UserError(f"{path} {problem}. Give a folder from `ssp train` or `ssp import`, or hf:OWNER/NAME.")


def load_model(path: PathLike, dtype: str | None = None) -> Model:
    """With a `dtype`, the model is put on a device, ready for inference in that type."""
    card, weights = locate_model(path)
    prepare_for(str(path), card.architecture(), dtype)
    try:
        params: dict[str, Any] = {
            name: place(name, array, card.config, dtype) if dtype else array
            for name, array in orbax_io.read_params(weights)
        }
    except orbax_io.DamagedCheckpoint as error:
        others = [step for step in RunFolder(weights.parent.parent).steps() if str(step) != weights.name]
        if not others:
            raise
        remedy = f"Give {weights.parent}/STEP as the model instead, with one of the steps {others}."
        raise orbax_io.DamagedCheckpoint(weights, error.reason, remedy) from error
    return Model(card, dict(sorted(params.items())))
