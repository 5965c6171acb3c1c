"""Putting one session's messages in the order in which they were said."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from stylelib.core.errors import StylelibError
from stylelib.logs.account import Account, listed
from stylelib.logs.options import DATE_ORDERS
from stylelib.logs.requests import REPEATS, merged
from stylelib.logs.rows import Row
from stylelib.logs.times import DAY, UNREADABLE
from stylelib.logs.trees import OTHER_BRANCHES, path_to


def viable_readings(against: dict[int, str], dates: str | None) -> tuple[int, ...]:
    """The orders of day and month, as places in `DATE_ORDERS`, that fit every date in the log."""
    if dates is not None:
        return (DATE_ORDERS.index(dates),)
    if len(against) == 2:
        raise StylelibError(
            f"The dates are written both ways round: {against[1]} has the day first, and "
            f"{against[0]} the month. Mend them, or keep the rows' order with --column time="
        )
    return tuple(reading for reading in (0, 1) if reading not in against)


def in_order(rows: list[Row], viable: tuple[int, ...], account: Account) -> list[Row]:
    if any(row.block for row in rows) and len({row.block for row in rows}) > 1:
        blocks = [list(block) for _, block in groupby(rows, key=lambda row: row.block)]
        if all(len(block) == 1 for block in blocks) and rows[0].stamps:
            return in_order([row._replace(block=1) for row in rows], viable, account)
        if all(block[0].block_time is not None for block in blocks):
            blocks.sort(key=lambda block: block[0].block_time or 0)
        chats = [in_order(block, viable, account) for block in blocks]
        return _without_stale_stamps(merged(chats, account), viable)
    rows = _without_copies(rows, account)
    if (chain := _by_replies(rows, account)) is not None:
        return _without_stale_stamps(chain, viable)
    rows = _readable([row for row in rows if row.speaker], viable, account)
    places = _places(rows, viable, account)
    if places != sorted(places):
        stamps = listed(rows[0].stamps)
        if all(row.turn is None and row.time and (row.time[viable[0]] or 0) < 1e4 for row in rows):
            account.cautions.add(
                f"Rows were put in order by {stamps}, which holds no dates. If it holds durations, "
                "keep the file's order with --column time="
            )
        account.notes[f"Sessions whose rows were put in order by {stamps}: {{n}}."] += 1
    return [rows[place] for place in places]


def _readable(rows: list[Row], viable: tuple[int, ...], account: Account) -> list[Row]:
    """Stop at a time that cannot be read, if the order depends on it."""
    bad = [row for row in rows if row.time and row.time[viable[0]] is None]
    if not bad or rows[0].block or all(row.turn is not None for row in rows):
        return rows
    if len({row.columns.get(row.stamps[-1]) for row in rows if row.stamps}) == 1:
        return rows
    for row in bad:
        value = str(row.columns.get(row.stamps[-1]))
        how = "as a time" if row.time == UNREADABLE else DATE_ORDERS[viable[0]]
        hint = "--column time= keeps the rows in the file's order"
        account.broken(row.where, f"cannot read {listed([value])} {how} ({hint})")
    return [row for row in rows if not row.time or row.time[viable[0]] is not None]


def _places(rows: Sequence[Row], viable: tuple[int, ...], account: Account) -> list[int]:
    places = _sorted(rows, viable[0], account)
    if len(viable) == 2 and any(row.time and row.time[0] != row.time[1] for row in rows):
        if places != _sorted(rows, viable[1], Account()):
            dates = list(
                dict.fromkeys(str(row.columns.get(row.stamps[-1])) for row in rows if row.stamps)
            )
            raise StylelibError(
                f"{rows[0].where}: the dates {listed(dates, 4)} could be day-first or month-first, "
                "and the order of the messages depends on it. "
                "Pass --dates day-first or --dates month-first."
            )
        note = "The dates could be day-first or month-first (--dates); the order is the same."
        account.notes[note] += 1
    return places


def _sorted(rows: Sequence[Row], reading: int, account: Account) -> list[int]:
    places = list(range(len(rows)))
    turns = [row.turn for row in rows if row.turn is not None]
    times, numbered = _times(rows, reading, account), len(turns) == len(rows)
    keys: list[Any]
    if numbered and times:
        # Numbers that come round again do not count the whole session.
        restart = len({(row.turn, row.speaker) for row in rows}) < len(rows)
        keys = list(zip(*((times, turns) if restart else (turns, times)), strict=True))
    elif numbered or times:
        keys = times or turns
    else:
        if turns:
            account.cautions.add(
                "Some rows lack a turn number. Their sessions keep the file's order."
            )
        return places
    if all(one <= other for one, other in pairwise(keys)):
        return places
    if all(one >= other for one, other in pairwise(keys)):
        # Newest first. A prompt and its reply in one row stay as they are.
        by_row = [
            list(run)
            for _, run in groupby(places, lambda at: (rows[at].where, rows[at].block and at))
        ]
        places = [place for run in reversed(by_row) for place in run]
        if not numbered:
            return places
    if len(set(keys)) < len({(key, row.where) for key, row in zip(keys, rows, strict=True)}):
        account.cautions.add(
            "Some rows that were out of order share a turn number: the user's was put first."
            if numbered
            else "Some rows that were out of order share a time: those keep the file's order. "
            "--column turn=NAME names a column that settles it."
        )
    return sorted(places, key=lambda at: (keys[at], numbered and rows[at].speaker == "bot"))


def _times(rows: Sequence[Row], reading: int, account: Account) -> list[float]:
    """A time for each row, or none at all. A row with no time follows the row before it."""
    known = [row.time[reading] if row.time else None for row in rows]
    last = next((time for time in known if time is not None), None)
    if last is None or (None in known and rows[0].block):
        return []
    if None in known:
        account.notes["Sessions in which a row with no time follows the row before it: {n}."] += 1
    times = [last := (last if time is None else time) for time in known]
    if min(times) < DAY / 4 and DAY * 3 / 4 < max(times) < DAY:
        clock = rows[0].stamps and ":" in str(rows[0].columns.get(rows[0].stamps[-1]))
        if clock and not any(DAY / 4 <= time <= DAY * 3 / 4 for time in times):
            account.notes["Sessions with no dates, taken to run past midnight: {n}."] += 1
            return [time + DAY * (time < DAY / 2) for time in times]
    return times


def _by_replies(rows: list[Row], account: Account) -> list[Row] | None:
    """The longest chain of replies, if the messages form one tree."""
    by_id = {row.id: row for row in rows}
    if len(rows) < 2 or "" in by_id or len(by_id) < len(rows):
        return None
    children: dict[str, list[Row]] = {}
    for row in rows:
        children.setdefault(row.parent, []).append(row)
    # An edited first message is a second root, under the same parent as the first.
    level = [row for row in rows if row.parent not in by_id]
    if not level or (len(level) > 1 and not _are_tries(level, rows)):
        return None
    # In a thread, every message replies to the first, and that says nothing of their order.
    replies = children.get(level[0].id, [])
    if len(replies) == len(rows) - 1 > 1 and {row.speaker for row in replies} != {"bot"}:
        return None
    while deeper := [child for row in level for child in children.get(row.id, ())]:
        level = deeper
    path = path_to(level[-1].id, {row.id: row.parent for row in rows})
    chain = [by_id[key] for key in path if by_id[key].speaker]
    account.leave_out(OTHER_BRANCHES, count=sum(bool(row.speaker) for row in rows) - len(chain))
    return chain


def _are_tries(roots: list[Row], rows: list[Row]) -> bool:
    alike = len({(row.parent, row.speaker) for row in roots}) == 1
    # An empty parent, or one that counts as 0 or -1, may just mean that a message is no reply.
    return alike and len(roots[0].parent) > 8 and len(roots) < len(rows)


def _without_copies(rows: list[Row], account: Account) -> list[Row]:
    """Exports of overlapping periods hold the same rows in two files."""
    if _file(rows[0]) == _file(rows[-1]):
        return rows
    homes: dict[object, str] = {}
    kept = [
        row
        for row in rows
        if (row.turn is None and row.time is None)
        or homes.setdefault((row.speaker, row.text, row.turn, row.time), _file(row)) == _file(row)
    ]
    account.leave_out(REPEATS, count=len(rows) - len(kept))
    account.notes["Sessions joined from several files, by their key: {n}."] += 1
    return kept


def _file(row: Row) -> str:
    return row.where.rpartition(",")[0]


def _without_stale_stamps(rows: list[Row], viable: tuple[int, ...]) -> list[Row]:
    """Drop turn numbers and times that would undo this order when it is saved and read again."""
    plain = [row._replace(block=0) for row in rows]
    if all(_sorted(plain, reading, Account()) == list(range(len(rows))) for reading in viable):
        return rows
    return [
        row._replace(
            columns={key: row.columns[key] for key in row.columns if key not in row.stamps}
        )
        for row in rows
    ]
