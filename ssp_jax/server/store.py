"""The glossaries that clients upload, in SQLite. A write is on the disk when its call returns.

A glossary has a name and, for each direction, a dictionary. Its terms are a JSON list of `Term.to_json`.
"""

import contextlib
import dataclasses
import datetime
import json
import sqlite3
import threading
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from starlette.exceptions import HTTPException

from ssp_jax.errors import UserError, require
from ssp_jax.server.limits import Limits, require_at_most
from ssp_jax.storage import PathLike, is_remote
from ssp_jax.terms.term import Term

FILE_NAME = "glossaries.sqlite"
FORMAT_VERSION = 1

Pair: TypeAlias = tuple[str, str]  # Bare codes of the source and target language.

_SCHEMA = f"""
BEGIN;
CREATE TABLE glossaries (id TEXT PRIMARY KEY, name TEXT NOT NULL, created TEXT NOT NULL);
CREATE TABLE dictionaries (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    glossary TEXT NOT NULL REFERENCES glossaries ON DELETE CASCADE,
    src_lang TEXT NOT NULL,
    tgt_lang TEXT NOT NULL,
    entries INTEGER NOT NULL,
    terms TEXT NOT NULL,
    UNIQUE (glossary, src_lang, tgt_lang)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclasses.dataclass(frozen=True)
class StoredDictionary:
    revision: int  # Names these very terms: each write gives a new one.
    entries: int


@dataclasses.dataclass(frozen=True)
class StoredGlossary:
    id: str
    name: str
    created: str  # In ISO 8601.
    dictionaries: dict[Pair, StoredDictionary]

    def dictionary(self, pair: Pair, status_if_missing: int = 404) -> StoredDictionary:
        if pair not in self.dictionaries:
            message = f"The glossary has no dictionary from {pair[0]} to {pair[1]}."
            raise HTTPException(status_if_missing, message)
        return self.dictionaries[pair]


class GlossaryStore:
    """Any thread may use it. Without a folder, it is in memory."""

    def __init__(self, folder: PathLike | None, limits: Limits) -> None:
        self._limits = limits
        self.lock = threading.RLock()  # Hold it to write what depends on a read.
        path: PathLike = ":memory:"
        if folder is not None:
            require(not is_remote(folder), f"{folder} is in a bucket. SQLite needs a local folder.")
            Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
            path = Path(folder, FILE_NAME)
        try:
            self._database = sqlite3.connect(path, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            require(
                version <= FORMAT_VERSION,
                f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade ssp-jax.",
            )
            for setting in "foreign_keys = ON", "synchronous = EXTRA", "secure_delete = ON":
                self._database.execute(f"PRAGMA {setting}")
            if version == 0:
                self._database.executescript(_SCHEMA)
        except sqlite3.Error as error:
            raise UserError(f"{path} cannot be opened as a store of glossaries: {error}.") from None

    def close(self) -> None:
        with self.lock:
            self._database.close()

    def all(self) -> list[StoredGlossary]:
        with self.lock:
            return [self.get(id_) for (id_,) in self._rows("SELECT id FROM glossaries ORDER BY rowid")]

    def get(self, glossary_id: str) -> StoredGlossary:
        with self.lock:
            named = self._rows("SELECT name, created FROM glossaries WHERE id = ?", glossary_id)
            rows = self._rows(
                "SELECT src_lang, tgt_lang, revision, entries FROM dictionaries WHERE glossary = ?",
                glossary_id,
            )
        if not named:
            raise HTTPException(404, "There is no glossary with this id.")
        dictionaries = {(source, target): StoredDictionary(*rest) for source, target, *rest in rows}
        name, created = named[0]
        return StoredGlossary(glossary_id, name, created, dictionaries)

    def terms(self, dictionary: StoredDictionary) -> list[Term]:
        rows = self._rows("SELECT terms FROM dictionaries WHERE revision = ?", dictionary.revision)
        if not rows:
            raise HTTPException(429, "The glossary has just been changed. Try again.")
        return [_term(record) for record in json.loads(rows[0][0])]

    def create(self, name: str, dictionaries: Mapping[Pair, Sequence[Term]]) -> StoredGlossary:
        glossary_id = str(uuid.uuid4())
        created = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        with self._transaction():
            if self._rows("SELECT count(*) FROM glossaries")[0][0] >= self._limits.glossaries:
                message = f"The server holds its limit of {self._limits.glossaries:,} glossaries. Delete one."
                raise HTTPException(456, message)  # DeepL's status for a quota.
            row = glossary_id, name, created.replace("+00:00", "Z")
            self._rows("INSERT INTO glossaries VALUES (?, ?, ?)", *row)
            return self._put(glossary_id, dictionaries)

    def update(
        self, glossary_id: str, name: str | None, dictionaries: Mapping[Pair, Sequence[Term]]
    ) -> StoredGlossary:
        """Renames a glossary, and adds or replaces dictionaries."""
        with self._transaction():
            name = name or self.get(glossary_id).name
            self._rows("UPDATE glossaries SET name = ? WHERE id = ?", name, self.get(glossary_id).id)
            return self._put(glossary_id, dictionaries)

    def delete(self, glossary_id: str) -> None:
        with self._transaction():
            self._rows("DELETE FROM glossaries WHERE id = ?", self.get(glossary_id).id)

    def delete_dictionary(self, glossary_id: str, pair: Pair) -> None:
        with self._transaction():
            revision = self.get(glossary_id).dictionary(pair).revision
            self._rows("DELETE FROM dictionaries WHERE revision = ?", revision)

    def _put(self, glossary_id: str, dictionaries: Mapping[Pair, Sequence[Term]]) -> StoredGlossary:
        for pair, terms in dictionaries.items():
            require_at_most(len(terms), self._limits.glossary_entries, "entries in a dictionary")
            records = json.dumps([term.to_json() for term in terms], ensure_ascii=False)
            row = glossary_id, *pair, len(terms), records
            self._rows("INSERT OR REPLACE INTO dictionaries VALUES (NULL, ?, ?, ?, ?, ?)", *row)
        return self.get(glossary_id)

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        with self.lock, self._database:
            yield

    def _rows(self, statement: str, *values: Any) -> list[Any]:
        with self.lock:
            return self._database.execute(statement, values).fetchall()


def _term(record: dict[str, Any]) -> Term:
    fields: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in record.items()}
    fields["genders"] = tuple(record.get("genders", {}).items())
    return Term(**fields)
