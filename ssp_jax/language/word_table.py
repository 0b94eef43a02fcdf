"""A word list that opens without being parsed: two tries, and the arrays that join them."""

import importlib.metadata
import io
from collections.abc import Callable, Iterator, Mapping

import numpy as np
from marisa_trie import Trie

from ssp_jax.user_cache import cache_folder, cached

_LAYOUT = 1  # Raise it when `_packed` changes.


class WordTable(Mapping[str, str]):
    """A copy of what `load` reads from an installed `package`, in the same order. It is made once."""

    def __init__(self, package: str, language: str, load: Callable[[], Mapping[str, str]]) -> None:
        key = repr((package, importlib.metadata.version(package), language, _LAYOUT))
        arrays = np.load(io.BytesIO(cached(cache_folder("words"), key, lambda: _packed(load()))))
        self._words = Trie().frombytes(arrays["words"].tobytes())
        self._values = Trie().frombytes(arrays["values"].tobytes())
        self._order = arrays["order"]  # The words' ids.
        self._value_ids = arrays["value_ids"]  # By word id.

    def get(self, word: str, default: str | None = None) -> str | None:  # type: ignore[override]
        word_id = self._words.get(word)
        return default if word_id is None else self._values.restore_key(self._value_ids.item(word_id))

    def words_with(self, value: str) -> list[str]:
        """In alphabetical order. A scan is quick enough to spare an inverted index."""
        (ids,) = (self._value_ids == self._values.get(value, -1)).nonzero()
        return sorted(map(self._words.restore_key, ids.tolist()))

    def starting_with(self, prefix: str) -> list[str]:
        return list(self._words.iterkeys(prefix))

    def __getitem__(self, word: str) -> str:
        return self._values.restore_key(self._value_ids.item(self._words[word]))

    def __iter__(self) -> Iterator[str]:
        return map(self._words.restore_key, self._order)

    def __len__(self) -> int:
        return len(self._order)


def _packed(entries: Mapping[str, str]) -> bytes:
    words, values = list(entries), list(entries.values())
    word_trie, value_trie = Trie(words), Trie(set(values))
    order = np.array([word_trie[word] for word in words], np.int32)
    value_ids = np.empty_like(order)
    value_ids[order] = [value_trie[value] for value in values]
    file = io.BytesIO()
    np.savez(
        file,
        words=np.frombuffer(word_trie.tobytes(), np.uint8),
        values=np.frombuffer(value_trie.tobytes(), np.uint8),
        order=order,
        value_ids=value_ids,
    )
    return file.getvalue()
