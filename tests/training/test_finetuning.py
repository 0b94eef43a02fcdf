import dataclasses
import functools
from unittest import mock

import jax
import numpy as np
import pytest

from ssp_jax import Glossary, Term, Translator, UserError, prepare, train
from ssp_jax.checkpoints.model_folder import Model, ModelCard
from ssp_jax.loading import open_model
from ssp_jax.terms import hints
from ssp_jax.training.finetuning import adapted_params
from ssp_jax.training.packing import TokenPair, Widths, pack
from tests.toy import SYMBOLS, VOCAB, toy_model


def test_new_characters_get_rows_of_their_own_and_all_other_logits_stay_unchanged():
    architecture, params = toy_model("t5")
    pieces = [b""] * 10 + [b"x"] * (VOCAB - 12)

    def card(more, **changes):
        vocabulary = mock.MagicMock(
            pieces=pieces + more, symbols=SYMBOLS, __len__=lambda self: len(self.pieces)
        )
        vocabulary.encode.return_value.ids = [SYMBOLS.unknown]
        return ModelCard(dataclasses.replace(architecture.config, **changes), vocabulary, ())

    params["embedding"][-2:] = 1  # Two spare ids, as alike as T5's.
    before, after = card([b"", b""]), card([b"a", b"b", b"c"], segments=True)
    batch = pack([TokenPair(hints.plain([11, 12], SYMBOLS), [13, 14, SYMBOLS.end], [1, 1, 1])], Widths(4, 4))

    @functools.partial(jax.jit, static_argnums=0)
    def logits(architecture, params):
        model = architecture.bind(params)
        return model.logits(model.decode(model.encode(batch.source), batch.target).states)

    adapted = adapted_params(Model(before, params), after, seed=0)
    nearest = np.linalg.norm(adapted["embedding"][-3:, None] - params["embedding"], axis=-1).argmin(1)
    assert list(nearest) == [SYMBOLS.unknown] * 3  # What the model wrote in their place so far.
    grown = logits(after.architecture(), adapted)
    np.testing.assert_allclose(grown[..., :-3], logits(architecture, params)[..., :-2], atol=1e-5)
    assert len(np.unique(grown[0, 0, -3:])) == 3


@pytest.mark.parametrize(
    ("layout", "sampler", "sources"),
    [("leca", "terms", ["Pumpe"] * 3), ("tag", "published", ["Pumpe", "Rohr", "Ventil"])],
)
def test_fine_tuning_teaches_a_model_to_follow_hints(trained_run, tmp_path, layout, sampler, sources):
    """Only the hint can tell the translation: the source term is always the same, or it is masked."""
    targets, states = ("pump", "pipe", "valve"), {"heiß": "hot", "sauber": "clean", "nass": "wet"}
    entries = list(zip(sources, targets, strict=True))
    pairs = [(f"Die {s} ist {de}.", f"The {t} is {en}.") for s, t in entries for de, en in states.items()]
    for name, side in zip(("de", "en"), zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(side * 50))
    languages = {"src_lang": "de", "tgt_lang": "en"}
    glossary = Glossary([Term(source, (target,)) for source, target in entries], **languages)
    data = tmp_path / "data"
    prepare(
        (tmp_path / "de", tmp_path / "en"),
        glossary=glossary,
        vocab=trained_run,
        held_out_size=0,
        out=data,
        **languages,
    )
    overrides = {
        "hints.layout": layout,
        "hints.sampler": sampler,
        "hints.share": 1.0,
        "hints.phrase_share": 0.0,
        "model.pointer": True,
    }
    overrides |= {"optimizer.learning_rate": 3e-2, "batch.tokens": 128, "ssp.gamma": 0}
    overrides |= {"optimizer.freeze_embeddings": layout == "tag", "hints.weight": 2}
    train("finetune", init=trained_run, data=data, out=tmp_path / "run", max_steps=150, overrides=overrides)

    outputs = Translator(tmp_path / "run", beam=1).translate(
        ["Die Pumpe ist nass."] * 3, terms=[[Term("Pumpe", (t,))] for t in targets], term_mode="hint"
    )
    assert [output.text for output in outputs] == [f"The {target} is wet." for target in targets]
    before, after = (open_model(run) for run in (trained_run, tmp_path / "run"))
    moved = set(np.flatnonzero((before.params["embedding"] != after.params["embedding"]).any(1)))
    assert (moved == set(before.card.vocabulary.symbols.inputs_only)) == (layout == "tag")


def test_data_with_another_vocabulary_is_refused_before_anything_is_written(
    trained_run, prepared, generated, tmp_path
):
    other = tmp_path / "other"
    prepare(
        (generated / "dev.de", generated / "dev.en"), src_lang="de", tgt_lang="en", out=other, held_out_size=5
    )
    with pytest.raises(UserError, match=r"another vocabulary.*vocab="):
        train("finetune", init=trained_run, data=other, out=tmp_path / "run")
    with pytest.raises(UserError, match=r"another vocabulary.*vocab="):
        train("tiny", data=[prepared, other], out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_folder_that_holds_something_else_is_left_alone(prepared, tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(UserError, match="holds something else"):
        train("tiny", data=prepared, out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_the_final_layers_keep_their_share_of_the_start(trained_run, prepared, tmp_path):
    def tuned(share):
        overrides = {"max_steps": 2, "batch.tokens": 256, "validation.metric": "loss", "validation.beam": 1}
        overrides |= {"validation.sentences": 7, "optimizer.start_share": share}
        train("finetune", data=prepared, out=tmp_path / str(share), init=trained_run, overrides=overrides)
        return open_model(tmp_path / str(share)).params

    start, whole, mixed = open_model(trained_run).params, tuned(0), tuned(0.25)
    name = next(name for name in start if name.endswith(".kernel"))
    assert np.abs(whole[name] - start[name]).max() > 1e-5
    np.testing.assert_allclose(mixed[name], 0.75 * whole[name] + 0.25 * start[name], atol=1e-7)
    np.testing.assert_array_equal(mixed["embedding"], whole["embedding"])
