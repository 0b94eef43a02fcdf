import os
import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import safetensors.numpy

from ssp_jax.checkpoints.model_folder import Direction
from ssp_jax.cli.main import main
from ssp_jax.convert.importing import import_model
from ssp_jax.errors import UserError
from ssp_jax.loading import open_model
from ssp_jax.model import placement
from tests.pretrained_models import edit_json, write_json, write_model


@pytest.fixture
def folder(tmp_path):
    return write_model(tmp_path / "marian", "opus-mt")


def edit_weights(folder, edit):
    path = folder / "model.safetensors"
    safetensors.numpy.save_file(edit(safetensors.numpy.load_file(path)), path)


def add_weights(folder, more):
    edit_weights(folder, lambda weights: weights | more)


def assert_same_weights(first, second, **tolerance):
    assert first.params.keys() == second.params.keys()
    for name in first.params:
        np.testing.assert_allclose(first.params[name], second.params[name], **tolerance)


def test_safetensors_are_imported_without_pytorch_or_transformers(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert main(["import", str(folder), "--out", str(tmp_path / "out")]) == 0
    stored = open_model(tmp_path / "out")
    assert stored.card.directions == (Direction("en", "de"),)
    theirs = safetensors.numpy.load_file(folder / "model.safetensors")["model.decoder.layers.1.fc1.weight"]
    np.testing.assert_array_equal(stored.params["decoder.layers.1.ffn.up.kernel"], theirs.T)
    assert_same_weights(stored, open_model(folder))


def test_bfloat16_shards_are_read(folder):
    whole = import_model(folder)
    weights = safetensors.numpy.load_file(folder / "model.safetensors")
    (folder / "model.safetensors").unlink()
    shards = {name: f"part{number % 2}.safetensors" for number, name in enumerate(weights)}
    for shard in set(shards.values()):
        part = {name: array.astype(jnp.bfloat16) for name, array in weights.items() if shards[name] == shard}
        safetensors.numpy.save_file(part, folder / shard)
    write_json(folder / "model.safetensors.index.json", {"weight_map": shards})
    assert_same_weights(import_model(folder), whole, rtol=2**-8, atol=1e-3)


def test_old_weights_name_the_extra_that_reads_them(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(UserError, match=r"pip install '.\[torch\]'"):
        import_model(folder)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: (f / "model.safetensors").unlink(), "lacks the file model.safetensors"),
        (lambda f: (f / "model.safetensors").write_bytes(b"cut"), "damaged or cut short"),
        (lambda f: edit_json(f / "config.json", model_type="gpt2"), "architecture 'gpt2'"),
        (lambda f: edit_json(f / "config.json", activation_function="mish"), "activation 'mish'"),
        (lambda f: edit_json(f / "config.json", decoder_attention_heads=4), "attention_heads differ"),
        (lambda f: edit_json(f / "config.json", encoder_layers=2), "lack model.encoder.layers.1"),
        (lambda f: edit_weights(f, lambda w: {k: v.astype(np.int8) for k, v in w.items()}), "not quantised"),
        (
            lambda f: add_weights(f, {"model.encoder.embed_positions.weight": np.ones((9, 16))}),
            "not sinusoidal",
        ),
        (lambda f: os.truncate(f / "model.safetensors", 12_000), "damaged or cut short"),
        (
            lambda f: edit_weights(
                f, lambda w: w | {"decoder.embed_tokens.weight": -w["model.shared.weight"]}
            ),
            "do not share one embedding",
        ),
    ],
)
def test_a_model_that_cannot_be_imported_gets_a_plain_message(folder, tmp_path, capsys, spoil, message):
    spoil(folder)
    assert main(["import", str(folder), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_weights_that_are_left_over_get_a_warning(folder, caplog):
    edit_json(folder / "config.json", decoder_layers=1)
    import_model(folder)
    assert "not used, such as model.decoder.layers.1" in caplog.text


def test_a_stale_output_layer_is_ignored_where_the_config_says_tied(folder):
    expected = import_model(folder)
    stale = -safetensors.numpy.load_file(folder / "model.safetensors")["model.shared.weight"]
    add_weights(folder, {"lm_head.weight": stale})
    assert_same_weights(import_model(folder), expected)
    edit_json(folder / "config.json", tie_word_embeddings=False)
    np.testing.assert_array_equal(import_model(folder).params["output_embedding"][: len(stale)], stale)


def test_tensors_larger_than_a_block_are_read_whole(folder, monkeypatch):
    expected = import_model(folder)
    monkeypatch.setattr("ssp_jax.convert.weight_files._BLOCK", 100)
    assert_same_weights(import_model(folder), expected)


@pytest.mark.parametrize("is_stored", [False, True])
def test_weights_arrive_on_the_device_in_the_compute_type(folder, tmp_path, is_stored):
    whole = import_model(folder)
    if is_stored:
        whole.save(folder := tmp_path / "stored")
    found = open_model(folder, "bfloat16").params
    assert all(isinstance(array, jax.Array) for array in found.values())
    assert found["decoder.layers.0.ffn.up.kernel"].dtype == jnp.bfloat16
    for name, array in whole.params.items():
        expected = array.astype(jnp.bfloat16) if name.endswith(".kernel") else array
        np.testing.assert_array_equal(found[name], expected, strict=True)


@pytest.mark.parametrize(
    ("share", "remedy"), [(0.9, "With `precision='bfloat16'` they take"), (0.1, "Choose a smaller model")]
)
def test_a_model_too_large_for_the_device_is_refused_before_its_weights_are_fetched(
    folder, monkeypatch, share, remedy
):
    size = sum(array.nbytes for array in import_model(folder).params.values())
    monkeypatch.setattr(placement, "_device_memory", lambda: ("the GPU", int(share * size)))
    (folder / "model.safetensors").unlink()
    with pytest.raises(UserError, match=f"take {size / 1000:.1f} kB, and the GPU has .* free. {remedy}"):
        open_model(folder, "float32")


def test_a_model_too_large_for_any_machine_is_refused(folder):
    edit_json(folder / "config.json", d_model=1 << 22)
    with pytest.raises(UserError, match=r"this machine has .* free"):
        open_model(folder)


def test_opening_a_pretrained_model_does_not_import_orbax(folder):
    code = f"import sys, ssp_jax; ssp_jax.import_model({str(folder)!r}); "
    code += "sys.exit('orbax.checkpoint' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parity
@pytest.mark.parametrize("zipped", [True, False])
def test_old_weights_give_the_same_model(tmp_path, zipped):
    torch = pytest.importorskip("torch")
    expected = import_model(write_model(tmp_path, "nllb"))
    weights = {
        n: torch.tensor(a) for n, a in safetensors.numpy.load_file(tmp_path / "model.safetensors").items()
    }
    weights["lm_head.weight"] = weights["model.encoder.embed_tokens.weight"] = weights["model.shared.weight"]
    weights["model.encoder.embed_positions.weights"] = torch.ones(
        130, 16
    )  # Old M2M-100 files hold this buffer.
    (tmp_path / "model.safetensors").unlink()
    torch.save(weights, tmp_path / "pytorch_model.bin", _use_new_zipfile_serialization=zipped)
    assert_same_weights(import_model(tmp_path), expected)


@pytest.mark.parity
def test_code_in_old_weights_is_not_run(folder):
    class MakesFolder:
        def __reduce__(self):
            return type(folder).mkdir, (folder / "ran",)

    (folder / "model.safetensors").unlink()
    pytest.importorskip("torch").save({"weight": MakesFolder()}, folder / "pytorch_model.bin")
    with pytest.raises(UserError, match="never run"):
        import_model(folder)
    assert not (folder / "ran").exists()
