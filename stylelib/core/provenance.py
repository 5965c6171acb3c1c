"""A ledger of the inputs that a computation read, for records and for a chapter's closing note."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Input:
    """One thing that was read. `shipped` says whether it comes with the package."""

    name: str
    sha256: str
    shipped: bool


_ledgers: list[dict[str, Input]] = []


def note(name: str, sha256: str, *, shipped: bool) -> None:
    """Enter an input in every open ledger. A loader calls this on each use, cached or not."""
    for ledger in _ledgers:
        ledger[name] = Input(name, sha256, shipped)


def open_ledger() -> dict[str, Input]:
    """A ledger that stays open for the life of the process."""
    _ledgers.append({})
    return _ledgers[-1]


@contextmanager
def tracking() -> Iterator[dict[str, Input]]:
    ledger = open_ledger()
    try:
        yield ledger
    finally:
        _ledgers[:] = [other for other in _ledgers if other is not ledger]
