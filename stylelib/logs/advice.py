"""The options most likely to make a log read. Each is tried on the log's first records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from statistics import mean
from typing import Any, NamedTuple

from stylelib.logs.account import Account, column_option
from stylelib.logs.chains import Chains
from stylelib.logs.chats import looks_like_messages, messages_in, opened
from stylelib.logs.content import flatten
from stylelib.logs.layouts import Layouts
from stylelib.logs.names import USUAL, plain
from stylelib.logs.options import BrokenRecord, Options
from stylelib.logs.parts import text_of
from stylelib.logs.rows import Row, Within
from stylelib.logs.speakers import Speakers

_MOST_VALUES = 300  # of one field
_TRIED = 3  # fields for each part
_KEY_LIKE = re.compile(r"(id|key|ref|no|number|hash|token|code|room|channel)$")
_NOT_TEXT = {name for part in ("session", "time", "turn", "id") for name in USUAL[part]}
NEVER_A_SESSION = ("name", "model", "refusal", "toolcallid", "uuid", "messageid")
Columns = dict[str, str]


class _Trial(NamedTuple):
    rows: list[Row]
    keyed: bool
    strangers: bool


def advice(records: Sequence[Any], options: Options) -> str:
    """A sentence that ends its line with the options to add; or nothing."""
    speakers = Speakers(options)
    fields: dict[str, list[str]] = defaultdict(list)
    for record in records:
        _gather(record, fields, speakers)
    for columns, needs_both in _guesses(fields, speakers):
        trial = _tried(records, replace(options, columns={**options.columns, **columns}))
        sides = {row.speaker for row in trial.rows}
        if len(sides) == 2 or (not needs_both and (sides or trial.strangers)):
            if trial.rows and not trial.keyed and "session" not in options.columns:
                columns = columns | {"session": _session(trial.rows, fields)}
            flags = [column_option(part, name) for part, name in columns.items()]
            return f"This is likeliest to read it: {' '.join(flags)}\n" if flags else ""
    return ""


def archive_in(records: Sequence[Any], options: Options) -> str | None:
    """The archive of chats that a manifest lists, as the file that Claude's export sends does."""
    fields: dict[str, list[str]] = defaultdict(list)
    _gather(list(records), fields, Speakers(options))
    names = [value for values in fields.values() for value in values]
    archives = [name for name in names if re.fullmatch(r"[\w .-]{1,80}\.zip", name)]
    return min(archives, key=lambda name: "conversation" not in name, default=None)


def _gather(value: Any, fields: dict[str, list[str]], speakers: Speakers, depth: int = 0) -> None:
    """Note the values of each field, in the lists that a record holds too."""
    if isinstance(value, list) and depth < 9:
        for item in value[:_MOST_VALUES]:
            _gather(item, fields, speakers, depth + 1)
    elif isinstance(value, dict):
        with suppress(BrokenRecord, RecursionError):
            for name, item in flatten({key: opened(item) for key, item in value.items()}).items():
                if len(fields[name]) < _MOST_VALUES:
                    fields[name].append(text_of(item)[:200])
                if looks_like_messages(item):
                    _gather(messages_in(item, speakers), fields, speakers, depth + 1)


def _guesses(fields: dict[str, list[str]], speakers: Speakers) -> Iterator[tuple[Columns, bool]]:
    """Columns to try, the likeliest first, and whether they count only if both sides then speak."""
    filled = {name: kept for name, values in fields.items() if (kept := list(filter(None, values)))}
    words = {
        name: mean(len(re.findall(r"[^\W\d]{2,}", value)) for value in values)
        for name, values in filled.items()
        if plain(name) not in _NOT_TEXT and not all(map(speakers.known, values))
    }
    texts = sorted((name for name in words if words[name]), key=lambda name: -words[name])[:_TRIED]

    def as_speaker(name: str) -> tuple[int, bool, int]:
        values = set(filled[name])
        sides = {speakers.known(value) for value in values} & {"user", "bot"}
        return -len(sides), plain(name) not in ("user", "username", "name"), len(values)

    few = [
        name
        for name, values in filled.items()
        if plain(name) not in _NOT_TEXT
        and name not in texts[:1]
        and 1 < len(set(values)) <= max(2, len(values) // 2)
    ]
    who = [{"speaker": name} for name in sorted(few, key=as_speaker)[:_TRIED]]
    what = [{"text": name} for name in texts]
    messages = [*who, *what, *(one | other for one in who for other in what)]
    pair = dict(
        zip(("prompt", "reply"), (name for name in filled if name in texts[:2]), strict=False)
    )
    pairs = [(pair, True)] * (len(pair) == 2)
    yield from ((columns, True) for columns in [{}, *messages])
    yield {}, False
    yield from pairs if pairs and words[texts[1]] > 2.5 else []
    yield from ((columns, False) for columns in messages)
    yield from pairs


def _tried(records: Sequence[Any], options: Options) -> _Trial:
    found = []
    with closing(Chains(Account())) as chains:
        layouts = Layouts(options, Account(), chains)
        for record in records:
            with suppress(BrokenRecord, RecursionError):
                found += list(layouts.read(record, "", Within()))
    spoken = [(key, row) for key, row in found if row and row.speaker]
    keyed = all(key is not None for key, _ in spoken)
    return _Trial([row for _, row in spoken], keyed, bool(layouts.speakers.unknown))


def _session(rows: list[Row], fields: dict[str, list[str]]) -> str:
    """The column whose values each have both sides speaking. With none, the file is a session."""
    merits = {}
    for name in rows[0].columns.keys() & fields.keys() - set(rows[0].stamps):
        sessions = defaultdict(list)
        for row in rows:
            sessions[row.columns.get(name)].append(row.speaker)
        answered = mean(set(sides) == {row.speaker for row in rows} for sides in sessions.values())
        key_like = bool(_KEY_LIKE.search(plain(name)))
        if (
            answered >= 0.5
            and plain(name) not in NEVER_A_SESSION
            and (key_like or len(sessions) > 1)
        ):
            merits[name] = (max(map(len, sessions.values())) > 2, key_like, len(sessions), name)
    return max(merits, key=merits.__getitem__, default="")
