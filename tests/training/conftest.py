import shutil

import pytest

from ssp_jax import train
from ssp_jax.config.loading import parse_overrides


@pytest.fixture(scope="session")
def arguments(prepared, micro):
    """For `ssp train`, less --out: 40 steps with dropout, saved every 10 and validated every 20."""
    settings = micro | {
        "model.dropout": 0.1,
        "precision": "float32",
        "max_steps": 40,
        "log_every": 1,
        "checkpoint.every": 10,
        "validation.every": 20,
        "validation.metric": "loss",
        "validation.sentences": 7,
        "validation.beam": 1,
    }
    return ["tiny", "--data", str(prepared), *(f"{key}={value}" for key, value in settings.items())]


@pytest.fixture(scope="session")
def unbroken(arguments, tmp_path_factory):
    """The finished run of `arguments`, with checkpoints 20, 30 and 40. Tests must not change it."""
    run = tmp_path_factory.mktemp("unbroken") / "run"
    train("tiny", data=arguments[2], out=run, overrides=parse_overrides(arguments[3:]))
    return run


@pytest.fixture
def finished(unbroken, tmp_path):
    """A copy of `unbroken`."""
    return shutil.copytree(unbroken, tmp_path / "run")


@pytest.fixture
def unfinished(finished):
    """A copy of `unbroken` as if it had been killed before it saved step 40."""
    shutil.rmtree(finished / "checkpoints" / "40")
    return finished
