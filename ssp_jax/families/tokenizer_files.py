"""Reads the tokenizer files that several families share, without transformers."""

import base64
import re
from collections.abc import Mapping, Sequence
from typing import Any

import sentencepiece
from etils import epath

from ssp_jax.errors import UserError
from ssp_jax.families.correspondence import Settings
from ssp_jax.formats.hub import ModelFiles, read_json
from ssp_jax.vocab.directions import standard_tag
from ssp_jax.vocab.pretrained import (
    NOT_TEXT,
    SPARE,
    SYMBOL_TOKENS,
    PieceType,
    PretrainedVocabulary,
    Tokenizer,
)
from ssp_jax.vocab.vocabulary import ModelProto, Symbols


def assemble(files: ModelFiles, settings: Settings, source: Any, target: Any, tokens: list[str]) -> Tokenizer:
    """Joins SentencePiece models and tokens by id, and appends any of our symbols that they lack."""
    if "<unk>" not in tokens or any(not NOT_TEXT.fullmatch(t) for t in tokens[settings["vocab_size"] :]):
        raise UserError(
            f"The tokenizer of {files.source} lacks <unk>, or has more tokens than the model's "
            f"{settings['vocab_size']:,}. Save the model together with its own tokenizer."
        )
    tokens = tokens + [token for token in SYMBOL_TOKENS.values() if token not in tokens]
    start = settings.get("decoder_start_token_id")
    symbols = Symbols(
        pad=settings["pad_token_id"],
        unknown=tokens.index("<unk>"),
        start=settings["pad_token_id"] if start is None else start,
        end=settings["eos_token_id"],
        **{name: tokens.index(token) for name, token in SYMBOL_TOKENS.items()},
    )
    serialized = _serialize(source)
    return Tokenizer(
        serialized, serialized if target is source else _serialize(target), tuple(tokens), symbols
    )


def in_order(by_id: Mapping[int, str], size: int) -> list[str]:
    """At least `size` tokens, with spare ones in the gaps."""
    return [by_id.get(index, f"{SPARE}{index}>") for index in range(max([size - 1, *by_id]) + 1)]


def added_tokens(files: ModelFiles) -> dict[int, str]:
    """The tokens that transformers keeps outside SentencePiece, by id."""
    content = files.json("tokenizer.json", "added_tokens.json", optional=True)
    if "added_tokens" in content:
        return {token["id"]: token["content"] for token in content["added_tokens"]}
    return {index: token for token, index in content.items()}


def refuse_added_text(files: ModelFiles, added: Sequence[str]) -> None:
    if added:
        raise UserError(
            f"{files.source} has tokens that were added outside SentencePiece, such as {added[0]!r}, "
            "which cannot be imported. Start from the model that it was made from."
        )


def reserve(model: Any, tokens: Sequence[str]) -> None:
    """Makes the tokens control pieces, which no text encodes to and no translation holds."""
    wanted = set(tokens)
    known = {piece.piece: piece for piece in model.pieces if piece.piece in wanted}
    for token in tokens:
        (known.get(token) or model.pieces.add(piece=token)).type = PieceType.CONTROL


def language_tokens(vocabulary: PretrainedVocabulary, pattern: re.Pattern[str]) -> dict[str, int]:
    """The id of each language tag's token. Of two spellings of a tag, the shorter counts."""
    symbols = ((token, i) for i, token in enumerate(vocabulary.tokens) if not vocabulary.pieces[i])
    codes = {match[match.lastindex or 0]: i for token, i in symbols if (match := pattern.fullmatch(token))}
    found: dict[str, int] = {}
    for code in sorted(codes, key=lambda code: (len(code), code)):
        found.setdefault(standard_tag(code), codes[code])
    return found


def read_sentencepiece(path: epath.Path) -> Any:
    """The SentencePiece model in `path`, or its equal if that is a tokenizer.json."""
    if path.suffix == ".json":
        return _from_json(path)
    content = path.read_bytes()
    try:
        sentencepiece.SentencePieceProcessor().load_from_serialized_proto(content)
    except (RuntimeError, OSError, ValueError):
        raise UserError(f"{path} is not a SentencePiece model. Download or save the model again.") from None
    return ModelProto.FromString(content)


def _from_json(path: epath.Path) -> Any:
    """transformers 5 saves only tokenizer.json, which holds the same pieces, scores and normalisation."""
    content = read_json(path)
    cutter, normalizer = content.get("model", {}), content.get("normalizer") or {}
    steps = normalizer.get("normalizers", [normalizer] if normalizer else [])
    # Older converters spell out SentencePiece's own treatment of spaces.
    steps = [step for step in steps if step["type"] != "Strip" and step.get("pattern") != {"Regex": " {2,}"}]
    if "<unk>" not in dict(cutter.get("vocab", [])) or any(step["type"] != "Precompiled" for step in steps):
        raise UserError(f"{path} was not made from SentencePiece. Put the model's own .model file beside it.")
    model, scores = ModelProto(), cutter["vocab"]
    if isinstance(scores, dict):  # BPE, whose ids are in the order in which it merges.
        model.trainer_spec.model_type = model.trainer_spec.BPE
        scores = [(piece, -scores[piece]) for piece in sorted(scores, key=scores.__getitem__)]
    byte_pieces = {f"<0x{byte:02X}>" for byte in range(256)}
    types = {"<unk>": PieceType.UNKNOWN}
    if byte_pieces <= dict(scores).keys():  # transformers 5 drops the setting itself when it saves.
        model.trainer_spec.byte_fallback = True
        types |= dict.fromkeys(byte_pieces, PieceType.BYTE)
    for piece, score in scores:
        model.pieces.add(piece=piece, score=score, type=types.get(piece))
    for step in steps:
        model.normalizer_spec.precompiled_charsmap = base64.b64decode(step["precompiled_charsmap"])
    return model


def _serialize(model: Any) -> bytes:
    """Text never encodes to a control piece, so a literal "</s>" or ">>fr<<" stays text."""
    for piece in model.pieces:
        if NOT_TEXT.fullmatch(piece.piece) and piece.type != PieceType.UNKNOWN:
            piece.type = PieceType.CONTROL
    return model.SerializeToString(deterministic=True)
