"""Putting one session's messages in the order in which they were said."""

from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

from stylelib.core.errors import StylelibError
from stylelib.core.times import DATE_ORDERS, DAY
from stylelib.logs.account import Account, listed
from stylelib.logs.messages import Entry
from stylelib.logs.requests import REPEATS, merged
from stylelib.logs.trees import Node, branch


def in_order(entries: list[Entry], readings: tuple[int, ...], account: Account) -> list[Entry]:
    """A session's messages as said. `readings` are the orders of day and month that may hold."""
    chats = [list(chat) for _, chat in groupby(entries, key=attrgetter("chat"))]
    if len(chats) == len(entries) > 1 and entries[0].stamps:
        entries = [entry._replace(chat=1) for entry in entries]
    elif len(chats) > 1:
        if all(chat[0].chat_time is not None for chat in chats):
            chats.sort(key=lambda chat: chat[0].chat_time or 0)
        chats = [in_order(chat, readings, account) for chat in chats]
        return _without_stale_stamps(merged(chats, account), readings)
    entries = _without_copies(entries, account)
    if _is_tree(entries):
        nodes = [Node(each.id, each.parent, each if each.speaker else None) for each in entries]
        kept = branch(nodes, account, attrgetter("speaker"))
        if all(reply.parent == node.id for node, reply in pairwise(kept)):
            return _without_stale_stamps([node.message for node in kept if node.message], readings)
        thread = {node.id for node in kept}
        entries = [entry for entry in entries if entry.id in thread]
    entries = _readable([entry for entry in entries if entry.speaker], readings[0], account)
    places = _places(entries, readings[0], account)
    if len(readings) == 2 and any(each.time and each.time[0] != each.time[1] for each in entries):
        if places != _places(entries, readings[1], Account()):
            dates = listed(list(dict.fromkeys(map(_stamp, entries))), 4)
            raise StylelibError(
                f"{entries[0].where}: the dates {dates} could be day-first or month-first, and the "
                "messages' order depends on it. Pass --dates day-first or --dates month-first."
            )
        note = "The dates could be day-first or month-first (--dates); the order is the same."
        account.notes[note] += 1
    if places != sorted(places):
        stamps = listed(entries[0].stamps)
        if all(e.turn is None and e.time and (e.time[readings[0]] or 0) < 1e4 for e in entries):
            account.caution("no_dates", stamps=stamps)
        account.notes[f"Sessions whose rows were put in order by {stamps}: {{n}}."] += 1
    return [entries[place] for place in places]


def _stamp(entry: Entry) -> str:
    """A message's time, as the log spells it."""
    return str(entry.columns.get(entry.stamps[-1], "")) if entry.stamps else ""


def _is_tree(entries: list[Entry]) -> bool:
    """Whether the messages' parents say what was said, and in which order."""
    ids = {entry.id for entry in entries}
    if "" in ids or len(ids) < len(entries):
        return False
    roots = [entry for entry in entries if entry.parent not in ids]
    if len(roots) == 1:
        # In a thread, every message replies to the first.
        replies = [entry.speaker for entry in entries if entry.parent == roots[0].id]
        return not (len(replies) == len(entries) - 1 > 1 and set(replies) != {"bot"})
    # An edited first message is a second root, under the same parent as the first. But a parent
    # that is empty, or as short as 0 or -1, may just mean that a message is no reply.
    alike = len({(root.parent, root.speaker) for root in roots}) == 1
    return alike and len(roots[0].parent) > 8 and len(roots) < len(entries)


def _readable(entries: list[Entry], reading: int, account: Account) -> list[Entry]:
    """The messages whose times can be read. The rest are broken, if the order depends on them."""
    bad = [entry for entry in entries if entry.time and entry.time[reading] is None]
    numbered = all(entry.turn is not None for entry in entries)
    if not bad or entries[0].chat or numbered or len(set(map(_stamp, entries))) == 1:
        return entries
    for entry in bad:
        how = "as a time" if entry.time == (None, None) else DATE_ORDERS[reading]
        hint = "--column time= keeps the rows in the file's order"
        account.broken(entry.where, f"cannot read {listed([_stamp(entry)])} {how} ({hint})")
    return [entry for entry in entries if not entry.time or entry.time[reading] is not None]


def _places(entries: list[Entry], reading: int, account: Account) -> list[int]:
    """The messages' places in the file, sorted by turn number and time."""
    places = list(range(len(entries)))
    turns = [entry.turn for entry in entries if entry.turn is not None]
    times, numbered = _times(entries, reading, account), len(turns) == len(entries)
    keys: list[Any] = turns if numbered else times
    if numbered and times:
        # Numbers that come round again do not count the whole session.
        restart = len({(entry.turn, entry.speaker) for entry in entries}) < len(entries)
        keys = list(zip(*((times, turns) if restart else (turns, times)), strict=True))
    if turns and not keys:
        account.caution("lacks_a_turn")
    if all(one <= other for one, other in pairwise(keys)):
        return places
    if all(one >= other for one, other in pairwise(keys)):
        # Newest first. A prompt and its reply in one row stay as they are.
        rows = groupby(places, lambda at: (entries[at].where, entries[at].chat and at))
        places = [place for row in reversed([list(row) for _, row in rows]) for place in row]
        if not numbered:
            return places
    if len(set(keys)) < len(set(zip(keys, (entry.where for entry in entries), strict=True))):
        account.caution("shared_turn" if numbered else "shared_time")
    return sorted(places, key=lambda at: (keys[at], numbered and entries[at].speaker == "bot"))


def _times(entries: list[Entry], reading: int, account: Account) -> list[float]:
    """A time for each message, or none at all. One with no time follows the one before it."""
    known = [entry.time[reading] if entry.time else None for entry in entries]
    last = next((time for time in known if time is not None), None)
    if last is None or (None in known and entries[0].chat):
        return []
    if None in known:
        account.notes["Sessions in which a row with no time follows the row before it: {n}."] += 1
    times = [last := (last if time is None else time) for time in known]
    at_night = min(times) < DAY / 4 and DAY * 3 / 4 < max(times) < DAY and ":" in _stamp(entries[0])
    if at_night and not any(DAY / 4 <= time <= DAY * 3 / 4 for time in times):
        account.notes["Sessions with no dates, taken to run past midnight: {n}."] += 1
        return [time + DAY * (time < DAY / 2) for time in times]
    return times


def _without_copies(entries: list[Entry], account: Account) -> list[Entry]:
    """Exports of overlapping periods hold the same messages in two files."""
    if _file(entries[0]) == _file(entries[-1]):
        return entries
    homes: dict[object, str] = {}
    kept = [
        each
        for each in entries
        if (each.turn is None and each.time is None)
        or homes.setdefault((each.speaker, each.text, each.turn, each.time), _file(each))
        == _file(each)
    ]
    account.leave_out(REPEATS, count=len(entries) - len(kept))
    account.notes["Sessions joined from several files, by their key: {n}."] += 1
    return kept


def _file(entry: Entry) -> str:
    return entry.where.rpartition(",")[0]


def _without_stale_stamps(entries: list[Entry], readings: tuple[int, ...]) -> list[Entry]:
    """Drop turn numbers and times that would undo this order when it is saved and read again."""
    saved = [entry._replace(chat=0) for entry in entries]
    if all(_places(saved, reading, Account()) == list(range(len(saved))) for reading in readings):
        return entries
    return [
        each._replace(columns={k: v for k, v in each.columns.items() if k not in each.stamps})
        for each in entries
    ]
