"""Noticing that a run has begun to fail in the same way at every turn."""

import re

from stylelib.core.errors import StylelibError
from stylelib.llm.base import MESSAGE_FAULTS
from stylelib.loop.journal import Entries, Entry

# One odd message fails under every policy, so a streak must take in several messages.
TURNS, MESSAGES = 5, 3


def _cause(entry: Entry) -> str:
    """A failure without the counts and request ids by which it differs each time."""
    return re.sub(r"\S*\d\S*", "#", entry.failure or "")


class Streak:
    """The latest turns, if all have failed alike. `earlier` has the turns of the last attempt."""

    def __init__(self, earlier: Entries) -> None:
        self._earlier = earlier
        self._failed: list[Entry] = []

    def see(self, entry: Entry) -> None:
        cause, before = _cause(entry), self._earlier.get(entry.key)
        # A turn that always fails must not bar the way to the rest each time that a run resumes.
        if (entry.failure or "").startswith(MESSAGE_FAULTS) or (
            cause and before and _cause(before) == cause
        ):
            return
        self._failed = [each for each in [*self._failed, entry] if cause and _cause(each) == cause]
        messages = {(each.session, each.turn) for each in self._failed}
        if len(self._failed) >= TURNS and len(messages) >= MESSAGES:
            raise StylelibError(
                f"Stopped, as {len(self._failed)} turns in a row failed: {entry.failure} "
                "The finished turns are kept. Mend the cause, and run again."
            )
