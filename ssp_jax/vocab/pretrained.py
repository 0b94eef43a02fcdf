"""The vocabulary of an imported model: transformers' ids, plus the characters that fine-tuning adds."""

import bisect
import dataclasses
import functools
import hashlib
import json
import re
from collections.abc import Collection, Iterable, Sequence

import sentencepiece
from etils import epath

from ssp_jax.errors import UserError
from ssp_jax.language.words import word_spans
from ssp_jax.storage import read_manifest, whole_file, write_manifest
from ssp_jax.vocab.vocabulary import (
    FORMAT_VERSION,
    MANIFEST,
    SPACE_MARK,
    Encoding,
    ModelProto,
    Side,
    Symbols,
    Vocabulary,
)

PieceType = ModelProto.SentencePiece.Type

NOT_TEXT = re.compile(r"</?s>|<pad>|<unk>|<extra_id_\d+>|>>\S+<<|<ssp_\w+>")
SPARE = "<ssp_spare_"
SYMBOL_TOKENS = {
    name: f"<ssp_{name}>"
    for name in ("mask", "separator", "term", "target_open", "target_close", "placeholder")
}
_CANNOT_BE_PIECES = {SPACE_MARK, "\0"}


@dataclasses.dataclass(frozen=True)
class Tokenizer:
    """SentencePiece models that cut text into tokens, and the table of ids, which need not be their own."""

    source_model: bytes
    target_model: bytes
    tokens: tuple[str, ...]  # By id. Those that are free to use start with `SPARE`.
    symbols: Symbols
    separate: bool = False  # A side knows only the tokens that its own SentencePiece model has.


class PretrainedVocabulary(Vocabulary):
    """An imported vocabulary. Unlike ours, it folds whitespace, rewrites some characters and lacks others."""

    def __init__(self, tokenizer: Tokenizer, ancestors: Sequence[str] = ()) -> None:
        self.tokenizer = tokenizer
        self.tokens, self.symbols = tokenizer.tokens, tokenizer.symbols
        self._ancestors = tuple(ancestors)  # Fingerprints of the vocabularies that `covering` made it from.
        processor = functools.cache(sentencepiece.SentencePieceProcessor)  # The sides often share one.
        source = processor(model_proto=tokenizer.source_model)
        self._processors = {"source": source, "target": processor(model_proto=tokenizer.target_model)}
        reserved = source.is_control(source.piece_to_id(list(self.tokens)))  # Such as language tokens.
        self._ids = {t: i for i, t in enumerate(self.tokens) if not (reserved[i] or NOT_TEXT.fullmatch(t))}
        self._rewrites: dict[tuple[str, Side], bool] = {}

    @classmethod
    def load(cls, folder: epath.Path) -> "PretrainedVocabulary":
        manifest = read_manifest(folder / MANIFEST, FORMAT_VERSION)
        try:
            tokenizer = Tokenizer(
                (folder / "source.spm").read_bytes(),
                (folder / "target.spm").read_bytes(),
                tuple(manifest["tokens"]),
                Symbols(**manifest["symbols"]),
                manifest.get("separate", False),
            )
            return cls(tokenizer, manifest["ancestors"])
        except (FileNotFoundError, KeyError, TypeError, RuntimeError) as error:
            raise UserError(f"The vocabulary in {folder} is damaged ({error}). Make it again.") from None

    def save(self, folder: epath.Path) -> None:
        for side, model in ("source", self.tokenizer.source_model), ("target", self.tokenizer.target_model):
            with whole_file(folder / f"{side}.spm", "wb") as file:
                file.write(model)
        content = {
            "kind": "pretrained",
            "symbols": dataclasses.asdict(self.symbols),
            "ancestors": self._ancestors,
            "separate": self.tokenizer.separate,
            "tokens": self.tokens,
        }
        write_manifest(folder / MANIFEST, FORMAT_VERSION, content)

    @functools.cached_property
    def pieces(self) -> Sequence[bytes]:
        pieces = [b""] * len(self.tokens)
        for token, index in self._ids.items():
            is_byte = len(token) == 6 and token.startswith("<0x") and token.endswith(">")
            pieces[index] = bytes.fromhex(token[3:5]) if is_byte else token.replace(SPACE_MARK, " ").encode()
        return pieces

    @functools.cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.tokenizer.source_model + self.tokenizer.target_model)
        digest.update(json.dumps([self.tokens, dataclasses.astuple(self.symbols)]).encode())
        return digest.hexdigest()

    def encode(self, text: str, language: str, side: Side) -> Encoding:
        cut = self._processors[side].encode_as_offset_mapping(text)
        words = word_spans(text, language) or [(0, len(text))]
        ends = [end for _, end in words]
        # A subword belongs to the first word that ends after its start, so a space goes with the next word.
        holders = [min(bisect.bisect_right(ends, start), len(words) - 1) for start, _ in cut["offsets"]]
        return Encoding(
            ids=[self._ids[t] if self._knows(t, side) else self.symbols.unknown for t in cut["pieces"]],
            word_starts=[i == 0 or holder != holders[i - 1] for i, holder in enumerate(holders)],
            offsets=[words[holder][0] for holder in holders],
        )

    def missing_characters(self, text: str, side: Side) -> set[str]:
        """The characters that are lost or rewritten, apart from whitespace, which is always folded."""
        unknown = "".join(self._unknown_tokens(text, side))
        return {c for c in set(text) if not c.isspace() and (c in unknown or self._is_rewritten(c, side))}

    def added_characters(self) -> set[str]:
        pieces = ModelProto.FromString(self.tokenizer.source_model).pieces
        return {p.piece for p in pieces if len(p.piece) == 1 and p.type == PieceType.USER_DEFINED}

    def covering(self, sources: Iterable[str], targets: Iterable[str]) -> "PretrainedVocabulary":
        vocabulary = self._covering(sources, "source")._covering(targets, "target")
        if vocabulary is self:
            return self
        return PretrainedVocabulary(vocabulary.tokenizer, (*self._ancestors, self.fingerprint))

    def extends(self, other: Vocabulary) -> bool:
        return other.fingerprint in (*self._ancestors, self.fingerprint)

    def _covering(self, texts: Iterable[str], side: Side) -> "PretrainedVocabulary":
        lossy = [text for text in texts if self.missing_characters(text, side)]
        # Each step changes how these texts are cut, so the next one looks at them afresh.
        rewritten = {c for c in set().union(*lossy) if not c.isspace() and self._is_rewritten(c, side)}
        vocabulary = self._with_tokens(side, characters=rewritten)

        processor = vocabulary._processors[side]
        unknown = {token for text in lossy for token in vocabulary._unknown_tokens(text, side)}
        strangers = {c for token in unknown if processor[token] == processor.unk_id() for c in token}
        vocabulary = vocabulary._with_tokens(side, characters=strangers)

        # Marian's table leaves out some rare pieces that its SentencePiece models have.
        unlisted = {token for text in lossy for token in vocabulary._unknown_tokens(text, side)}
        processor = vocabulary._processors[side]
        return vocabulary._with_tokens(
            side, pieces={t for t in unlisted if processor[t] != processor.unk_id()}
        )

    def _with_tokens(
        self, side: Side, *, characters: Collection[str] = (), pieces: Collection[str] = ()
    ) -> "PretrainedVocabulary":
        """Teaches SentencePiece the characters, and gives ids to them and to pieces that it knows."""
        characters = sorted(set(characters) - _CANNOT_BE_PIECES)
        if not characters and not pieces:
            return self
        old = self.tokenizer
        model = with_whole_pieces(old.source_model if side == "source" else old.target_model, characters)
        shared = old.source_model == old.target_model
        added = (token for token in characters + sorted(pieces) if token not in self._ids)
        tokens = [next(added, token) if token.startswith(SPARE) else token for token in old.tokens]
        return PretrainedVocabulary(
            Tokenizer(
                source_model=model if shared or side == "source" else old.source_model,
                target_model=model if shared or side == "target" else old.target_model,
                tokens=(*tokens, *added),
                symbols=old.symbols,
                separate=old.separate,
            )
        )

    def _unknown_tokens(self, text: str, side: Side) -> list[str]:
        return [
            token for token in self._processors[side].encode_as_pieces(text) if not self._knows(token, side)
        ]

    def _knows(self, token: str, side: Side) -> bool:
        processor = self._processors[side]
        return token in self._ids and not (self.tokenizer.separate and processor[token] == processor.unk_id())

    def _is_rewritten(self, character: str, side: Side) -> bool:
        if (character, side) not in self._rewrites:
            normalized = self._processors[side].normalize(character).strip(SPACE_MARK)
            self._rewrites[character, side] = normalized != character
        return self._rewrites[character, side]


def with_whole_pieces(serialized: bytes, texts: Sequence[str]) -> bytes:
    """Adds the texts as user-defined pieces, which no runtime normalises or merges."""
    model = ModelProto.FromString(serialized)
    known = {piece.piece: piece for piece in model.pieces}
    spare = (piece for name, piece in known.items() if name.startswith(SPARE))
    for text in texts:
        piece = known.get(text) or next(spare, None) or model.pieces.add()
        piece.piece, piece.type = text, PieceType.USER_DEFINED
    return model.SerializeToString(deterministic=True)
