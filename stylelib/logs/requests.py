"""Logs of requests to a model, in which each record repeats the chat so far."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

from stylelib.core.dialogue import Conversation
from stylelib.logs.account import Account
from stylelib.logs.rows import Row
from stylelib.logs.trees import OTHER_BRANCHES

REPEATS = "messages that stand in the log twice"
# Starts the key under which requests that name no session wait.
OPENING = "\0opening "
_WATCHED = 5_000  # sessions

Said = list[tuple[str, str]]


def opening(rows: list[Row], participant: str) -> str:
    """A key that every request of one chat shares, whatever order they were logged in."""
    said = _said(row for row in rows if row.speaker)
    asked = next((place for place, (speaker, _) in enumerate(said) if speaker == "user"), 0)
    end = next((place for place in range(asked, len(said)) if said[place][0] == "bot"), len(said))
    start = json.dumps([participant, said[: end + 1]])
    return OPENING + hashlib.blake2b(start.encode(), digest_size=12).hexdigest()


def last_requests(rows: list[Row], account: Account) -> Iterator[tuple[str, list[Row]]]:
    """Of the requests with one opening, those that no other continues. Each is a session."""
    spoken = (row for row in rows if row.speaker)
    requests = [list(block) for _, block in groupby(spoken, key=lambda row: row.block)]
    # The reply is not compared: it may have been regenerated, or trimmed before it was sent back.
    starts = [_starts(_said(request[:-1])) for request in requests]
    continued = {start for each in starts for start in each[:-1]}
    for request, each in zip(requests, starts, strict=True):
        if each[-1] in continued:
            account.leave_out(REPEATS, count=len(request))
        else:
            yield f"request {request[0].block}", request
    if any(len(request) > 3 for request in requests):
        account.cautions.add(
            "These requests name no session, so they were joined by the history that they repeat. "
            "A chat whose history was cut short counts more than once. "
            "--column session=NAME names a key."
        )


def merged(chats: list[list[Row]], account: Account) -> list[Row]:
    """One chat from several records with one key."""
    rows: list[Row] = []
    said: Said = []
    last: Said = []
    for chat in chats:
        new = _said(chat)
        overlap = _overlap(said, new)
        if not overlap and (shared := _shared(last, new)) and len(new) > 2:
            if shared == len(new) - 1 < len(last) - 1:
                # The log runs backwards, and this request's reply was not the one kept.
                account.leave_out(REPEATS, count=shared)
                account.leave_out(OTHER_BRANCHES)
                continue
            replaced = shared == len(last) - 1 < len(new) and last[-1] == said[-1]
            if replaced and last[-1][0] == new[shared][0] == "bot":
                del rows[-1], said[-1]
                account.leave_out(OTHER_BRANCHES)
                overlap = shared
            elif shared > 1:
                overlap = shared
        account.leave_out(REPEATS, count=overlap)
        rows += chat[overlap:]
        said += new[overlap:]
        last = new if overlap < len(new) or len(new) > len(last) else last
    account.notes["Sessions joined from several records with one key: {n}."] += 1
    return rows


class Snapshots:
    """Notices a log that saved each chat again, under a new key, whenever it grew."""

    def __init__(self) -> None:
        self._wholes: list[int] = []
        self._starts: set[int] = set()

    def see(self, chat: Conversation) -> None:
        if len(self._wholes) < _WATCHED:
            *starts, whole = _starts(chat.messages)
            self._starts.update(starts)
            # Short chats are often alike by chance.
            self._wholes.append(whole if len(chat.messages) > 2 else -1)

    def conclude(self, account: Account) -> None:
        repeated = sum(whole in self._starts for whole in self._wholes)
        if repeated > max(1, len(self._wholes) / 5):
            account.cautions.add(
                "Many sessions are just the start of another, so their messages count more than "
                "once. If each record is a request, name the chat's key with --column session=NAME."
            )


def _said(rows: Iterable[Row]) -> Said:
    return [(row.speaker, row.text.strip()) for row in rows]


def _starts(said: Iterable[tuple[str, str]]) -> list[int]:
    """A hash of each start of a chat, from the empty one to the whole."""
    return list(accumulate(said, lambda before, message: hash((before, message)), initial=0))


def _overlap(said: Said, new: Said) -> int:
    """How many of the new messages were said already: at the start, or as the latest."""
    if new == said[: len(new)]:
        return len(new)
    sizes = range(min(len(said), len(new)), 0, -1)
    fits = (size for size in sizes if said[-size] == new[0] and said[-size:] == new[:size])
    return next((size for size in fits if size > 1 or len(said) == 1), 0)


def _shared(one: Said, other: Said) -> int:
    """How long a start two chats share."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
