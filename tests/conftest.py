import gc
import logging
import os
import signal
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from filelock import FileLock

# Set before JAX starts. Sharding tests need devices, and most of the tests' time goes into compiling.
os.environ.setdefault("JAX_NUM_CPU_DEVICES", "4")
os.environ["XLA_FLAGS"] = "--xla_backend_optimization_level=0 --xla_llvm_disable_expensive_passes=true"
if version("jaxlib").startswith("0.10."):  # 0.12 lacks this flag, and XLA aborts on an unknown one.
    os.environ["XLA_FLAGS"] += " --xla_cpu_use_fusion_emitters=false"
# Test processes run side by side, so threads that wait for work would only take each other's time.
os.environ["XLA_FLAGS"] += " --xla_cpu_multi_thread_eigen=false"
os.environ.update(OPENBLAS_NUM_THREADS="1", TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
os.environ["JAX_TRACEBACK_IN_LOCATIONS_LIMIT"] = "0"
# On a GPU, some tests compare runs bit for bit, and some start processes that need memory of their own.
os.environ["XLA_FLAGS"] += " --xla_gpu_deterministic_ops=true"
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
# Tests and the processes that they start share compiled programs, away from the user's own cache.
os.environ["JAX_COMPILATION_CACHE_DIR"] = str(Path(__file__).parent.parent / ".pytest_cache" / "compiled")
os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0.05"
os.environ["HF_HUB_OFFLINE"] = "1"
# Both are read once, early. Otherwise epath and gcsfs would ask Google about a bucket, despite an emulator.
os.environ["EPATH_USE_TF"] = "0"
os.environ["GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT"] = "false"
# A shell starts background jobs with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(100_000)  # Importing and tracing make millions of objects that stay.

# Overrides that shrink the `tiny` preset until a step takes milliseconds.
MICRO = {
    "model.width": 32,
    "model.ffn_width": 64,
    "model.heads": 2,
    "model.encoder_layers": 1,
    "model.decoder_layers": 1,
    "batch.tokens": 256,
    "optimizer.learning_rate": 1e-2,
    "optimizer.warmup_steps": 30,
}


# The slowest files start first, so that no worker is left alone with one at the end.
SLOWEST = "training/test_hosts.py", "experiments/test_runner.py", "training/test_run.py", "training/", "demo/"


def pytest_configure(config):
    if not config.option.markexpr.startswith("parity"):
        absent = str(Path(__file__).with_name("absent"))
        sys.path.insert(0, absent)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [absent, os.environ.get("PYTHONPATH")]))


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [name not in item.nodeid for name in SLOWEST])


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """`shared(name, make)` gives a folder that `make` fills once for all of pytest-xdist's workers."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def folder(name, make):
        with FileLock(root / f"{name}.lock"):
            if not (done := root / f"{name}.done").exists():
                make(root / name)
                done.touch()
        return root / name

    return folder


@pytest.fixture(scope="session")
def micro():
    return dict(MICRO)


@pytest.fixture(scope="session")
def generated(shared):
    """A folder with {train,dev,test}.{de,en} and glossary.de-en.tsv."""
    from ssp_jax.experiments.demo.generated import write_generated_corpus

    return shared("generated", lambda out: write_generated_corpus(out, pairs=1500))


@pytest.fixture(scope="session")
def prepared(generated, shared):
    from ssp_jax import prepare

    train, valid, test = ((generated / f"{s}.de", generated / f"{s}.en") for s in ("train", "dev", "test"))
    options = {"glossary": generated / "glossary.de-en.tsv", "src_lang": "de", "tgt_lang": "en"}
    return shared("prepared", lambda out: prepare(train, valid=valid, test=test, out=out, **options))


@pytest.fixture(scope="session")
def trained_run(prepared, shared):
    """A run with SSP and no hints that has learnt the generated corpus. Tests must not change it."""
    from ssp_jax import train

    overrides = MICRO | {"max_steps": 600, "validation.every": 300}
    return shared("run", lambda out: train("tiny", data=prepared, out=out, overrides=overrides))


@pytest.fixture(scope="session")
def arguments(prepared):
    """For `ssp train`, less --out: 40 steps with dropout, saved every 10 and validated every 20."""
    settings = MICRO | {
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


@pytest.fixture
def four_devices():
    import jax

    if jax.default_backend() != "cpu" and jax.device_count() != 4:
        pytest.skip("needs four devices")


@pytest.fixture
def real_data():
    if not os.environ.get("SSP_DATA_DIR"):
        pytest.skip("SSP_DATA_DIR is not set")
    return Path(os.environ["SSP_DATA_DIR"])


@pytest.fixture(autouse=True)
def _restore_logger():
    """The command takes over the package's logger, which would hide later tests' messages from caplog."""
    yield
    logger = logging.getLogger("ssp_jax")
    logger.handlers, logger.propagate = [], True
