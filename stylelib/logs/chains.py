"""Requests that name the response before them, in place of repeating the chat so far."""

from collections.abc import Iterator
from typing import Any

from stylelib.logs.account import Account
from stylelib.logs.chats import unwrapped
from stylelib.logs.content import label
from stylelib.logs.plans import Plan
from stylelib.logs.requests import REPEATS
from stylelib.logs.rows import Row
from stylelib.logs.spool import Spool


class Chains:
    """Holds such requests until all are seen, as they may come in any order."""

    def __init__(self, account: Account) -> None:
        self._account, self._waiting = account, Spool(None, 0)
        self._previous: dict[str, str] = {}
        self._keys: dict[str, tuple[str | None, str]] = {}

    def take(
        self,
        record: dict[str, Any],
        plan: Plan,
        key: str | None,
        alone: str | None,
        rows: list[Row],
    ) -> bool:
        """Keep a request's rows if it may continue another, or be continued.

        `key` is the session that it names, and `alone` its session if it joins no other.
        """
        response = unwrapped(record.get(plan.first.get("reply", "")))
        about = response if isinstance(response, dict) else {}
        own = label(record.get("response_id") or about.get("id") or record.get("id"))
        if not own or not ("previous" in plan.first or own.startswith("resp_")):
            return False
        if own in self._previous:
            self._account.leave_out(REPEATS, count=len(rows))
            return True
        previous = record.get(plan.first.get("previous", "")) or about.get("previous_response_id")
        self._previous[own], self._keys[own] = label(previous), (key, alone or own)
        # A request that holds only a tool's result is still a link.
        for row in rows or [Row("", "", "", 0, {}, (), None, None, "", "")]:
            self._waiting.add(own, row)
        return True

    def __len__(self) -> int:
        return len(self._previous)

    def joined(self) -> Iterator[tuple[str, Row]]:
        """Each row with its session. Those of a chain are made replies to each other."""
        continued = set(self._previous.values())
        roots: dict[str, str] = {}
        for _, own, rows in self._waiting.sessions():
            key, alone = self._keys[own]
            if not (parent := self._previous[own]) and own not in continued:
                yield from ((alone, row) for row in rows if row.speaker)
                continue
            root = self._root(own, roots)
            for place, row in enumerate(rows, 1):
                link = own if place == len(rows) else f"{own} {place}"
                yield (
                    key or self._keys[root][0] or root,
                    row._replace(block=0, id=link, parent=parent),
                )
                parent = link

    def _root(self, own: str, roots: dict[str, str]) -> str:
        walked: dict[str, None] = {}
        while own not in roots and own not in walked and self._previous[own] in self._previous:
            walked[own], own = None, self._previous[own]
        root = roots.get(own, own)
        roots.update(dict.fromkeys(walked, root))
        return root

    def close(self) -> None:
        self._waiting.close()
