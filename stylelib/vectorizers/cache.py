"""Vectors kept on disk between runs, under a hash of the text. The text itself is never stored.

The cache only ever saves time. Whatever goes wrong with it, the vectors are computed again.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from stylelib.core.dialogue import VectorizerId
from stylelib.core.errors import warn
from stylelib.core.storage import cache_folder

_FORMAT_VERSION = 1
_TABLE = "vectors (key BLOB PRIMARY KEY, entry BLOB) WITHOUT ROWID"
_KEYS_A_QUERY = 500
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _checksum(key: bytes, vector: bytes) -> bytes:
    return zlib.crc32(key + vector).to_bytes(4)


class VectorCache:
    """One vectorizer's SQLite file, which several processes may use at once.

    A vector is held as the bytes of its little-endian doubles.
    """

    def __init__(self, vectorizer: VectorizerId) -> None:
        name = _key(json.dumps(vectorizer.revised())).hex()
        self.path = cache_folder() / "vectors" / f"v{_FORMAT_VERSION}-{name}.sqlite"
        self._usable = True

    def read(self, texts: Sequence[str]) -> dict[str, bytes]:
        """The vectors of those texts that have a sound entry."""
        found: dict[str, bytes] = {}
        if not self._usable:
            return found
        by_key = {_key(text): text for text in texts}
        keys = sorted(by_key)  # In the file's order, so that each page is read once.
        with self._forgiving(), closing(self._connect()) as database:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                query = (
                    "SELECT key, CAST(entry AS BLOB) FROM vectors "
                    f"WHERE key IN ({','.join('?' * len(some))})"
                )
                for key, entry in database.execute(query, some):
                    if key in by_key and entry and entry[-4:] == _checksum(key, entry[:-4]):
                        found[by_key[key]] = entry[:-4]
        return found

    def write(self, vectors: Mapping[str, bytes]) -> None:
        if not (self._usable and vectors):
            return
        keyed = sorted(zip(map(_key, vectors), vectors.values(), strict=True))
        entries = ((key, vector + _checksum(key, vector)) for key, vector in keyed)
        with self._forgiving(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", entries)

    def _connect(self) -> sqlite3.Connection:
        # Private: whoever can read the hashes can test a guess at a message.
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=20)
        try:
            # Entries carry checksums, so there is no need to wait for the disk.
            database.execute("PRAGMA synchronous = OFF")
            database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                with suppress(OSError):
                    self.path.unlink(missing_ok=True)
                    return
            self._usable = False
            warn(
                f"Vectors are not being cached in {self.path.parent}: {error}. "
                "Set STYLELIB_CACHE to a folder that you can write to."
            )
