"""Messages wait on disk until their session is whole, so that a log need not fit in memory."""

import hashlib
import heapq
import marshal
import sqlite3
from collections.abc import Iterator
from itertools import groupby

from stylelib.logs.messages import Entry

_BATCH = 64  # entries


def scratch_database(schema: str) -> sqlite3.Connection:
    """A private database that spills to a nameless temporary file, and is gone once closed."""
    # joblib reads its tasks, and so a log, from a thread of its own.
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000; {schema}")
    return database


class SessionStore:
    """Gathers entries by session.

    To sample, it keeps the sessions whose keys have the lowest seeded hashes. That needs one pass
    and no list of all keys in memory, and draws the same sessions whatever the order of the rows.
    """

    def __init__(self, sample: int | None = None, seed: int = 0) -> None:
        self._sample, self._seed = sample, seed
        self._database = scratch_database(
            "CREATE TABLE entries (session INTEGER, entry); CREATE TABLE keys (key UNIQUE)"
        )
        self._numbers: dict[str, int] = {}
        self._lowest: list[tuple[int, str]] = []
        self._batch: list[tuple[int, bytes]] = []
        self.messages = 0

    def add(self, key: str, entry: Entry | None) -> None:
        """Add an entry. Without one, just note where the session first appears."""
        self.messages += bool(entry and entry.speaker)
        if key not in self._numbers:
            number = len(self._numbers) + 1 if self._sample is None else self._number(key)
            if self._sample is not None and not (entry and self._drawn(key, self._sample)):
                return
            self._numbers[key] = number
        if entry is not None:
            self._batch.append((self._numbers[key], marshal.dumps(tuple(entry))))
            if len(self._batch) == _BATCH:
                self._flush()

    def _flush(self) -> None:
        self._database.executemany("INSERT INTO entries VALUES (?, ?)", self._batch)
        self._batch = []

    def _number(self, key: str) -> int:
        """A session's place among all of the log's, drawn or not."""
        stored, run = (key.encode(errors="surrogatepass"),), self._database.execute
        known = run("SELECT rowid FROM keys WHERE key = ?", stored).fetchone()
        return known[0] if known else run("INSERT INTO keys VALUES (?)", stored).lastrowid or 0

    def _drawn(self, key: str, sample: int) -> bool:
        digest = hashlib.blake2b(f"{self._seed} {key}".encode(), digest_size=8).digest()
        ticket = (-int.from_bytes(digest), key)
        if len(self._lowest) < sample:
            heapq.heappush(self._lowest, ticket)
        elif ticket > self._lowest[0]:
            del self._numbers[heapq.heapreplace(self._lowest, ticket)[1]]
        else:
            return False
        return True

    def sessions(self) -> Iterator[tuple[int, str, list[Entry]]]:
        """Each session's number from 1, key and entries, in order of first appearance."""
        self._flush()
        keys = {number: key for key, number in self._numbers.items()}
        found = self._database.execute("SELECT * FROM entries ORDER BY session, rowid")
        for number, rows in groupby(found, key=lambda row: row[0]):
            if number in keys:
                yield number, keys[number], [Entry(*marshal.loads(entry)) for _, entry in rows]

    def close(self) -> None:
        self._database.close()
