"""Taking in a log: from its files to rows, and from the rows to conversations."""

import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, cast

from stylelib.core.dialogue import Conversation, Message, Speaker
from stylelib.core.errors import StylelibError
from stylelib.logs.account import Account, listed
from stylelib.logs.advice import NEVER_A_SESSION, advice, archive_in
from stylelib.logs.chains import Chains
from stylelib.logs.content import label
from stylelib.logs.files import files_in, reading
from stylelib.logs.json_records import TOO_DEEP
from stylelib.logs.layouts import Found, Layouts
from stylelib.logs.names import plain
from stylelib.logs.options import BrokenRecord, NotALog, Options, Unrecognised
from stylelib.logs.order import in_order, viable_readings
from stylelib.logs.requests import OPENING, Snapshots, last_requests
from stylelib.logs.rows import NO_TEXT, Row, Within
from stylelib.logs.sides import Sides
from stylelib.logs.sources import Source, sources_in
from stylelib.logs.speakers import truth
from stylelib.logs.spool import Spool
from stylelib.logs.who import OTHER_EVENTS

_PATIENCE = 10_000  # records that a file may start with before one is recognised
_KEPT = 200  # records of a file, on which advice is tried
_TOP = Within()
_ROUNDED = re.compile(r"\d[.,]?(\d*)E\+(1[1-9]|[2-9]\d)")
_GAPS = ("null", "none", "nan", "na", "n/a", "#n/a", "undefined", "\\n")
_PRIVATE_IF = {"public": False, "ispublic": False, "private": True, "isprivate": True}


class Intake:
    def __init__(self, options: Options, account: Account, spool: Spool, chains: Chains) -> None:
        self._options, self._account, self._spool, self._chains = options, account, spool, chains
        self._layouts = Layouts(options, account, chains)
        self._refusals: list[NotALog] = []
        self._head: list[Any] = []
        self.numbers = array("q")

    def take_path(self, path: Path) -> None:
        for file in files_in(path, self._account):
            with reading(file.name):
                try:
                    sources = sources_in(file, self._options, self._layouts.speakers, self._account)
                except NotALog as refusal:
                    self._refuse(file.name, refusal)
                    continue
                for source in sources:
                    self.take(source)

    def take(self, source: Source) -> None:
        """Spool one file's messages. Until one is found, it may be no log at all."""
        name, scope = source.name, "" if source.alone else f"{source.name}#"
        self._layouts.begin_file(scope)
        strays: list[tuple[str, BrokenRecord]] = []
        head: list[Any] = []
        self._head = self._head or head
        start, spoke, keyed = self._spool.messages, False, None
        for where, value, group in source.records:
            if len(head) < _KEPT and self._spool.messages - start < _KEPT:
                head.append(value)
            try:
                found = self._read(value, where)
                for key, row in found:
                    if row and row.speaker:
                        if keyed and key is None:
                            raise BrokenRecord("it names no session, though other lines do")
                        if keyed is None and key is None:
                            self._accept_as_one_session(value, row, source, head)
                        if keyed is False and key is not None:
                            self._account.cautions.add("Some messages name no session.")
                        keyed = key is not None
            except BrokenRecord as error:
                if spoke or not isinstance(error, Unrecognised):
                    self._account.broken(where, error)
                    continue
                strays.append((where, error))
                if len(strays) == _PATIENCE:
                    break
                continue
            if not spoke and (keyed is not None or self._chains or self._layouts.speakers.unknown):
                spoke = True
                # In a table, rows before the first chat are those whose chat is empty.
                self._account.leave_out("empty chats", count=len(strays) * source.is_table)
                for stray in () if source.is_table else strays:
                    self._account.broken(*stray)
            for key, row in found:
                if key or row:
                    self._spool.add(key or f"{scope or '#'}{group + 1}", row)
        if not spoke and (strays or not head):
            # Only the first refusal is ever shown, and advice takes time.
            self._refuse(name, NotALog("" if self._refusals else self._why_not(name, head, strays)))

    def _read(self, value: Any, where: str) -> list[Found]:
        try:
            return list(self._layouts.read(value, where, _TOP))
        except RecursionError:
            raise BrokenRecord(TOO_DEEP) from None

    def _accept_as_one_session(self, value: Any, row: Row, source: Source, head: list[Any]) -> None:
        if "session" in self._options.columns:
            return
        others = [
            column
            for column in row.columns
            if column not in row.stamps and plain(column) not in NEVER_A_SESSION
        ]
        if source.alone and (others or self._layouts.planned(value)[1].is_pair):
            with suppress(StylelibError):
                head += (record.value for record in islice(source.records, _KEPT))
            raise StylelibError(
                f"{source.name}: cannot tell which column names the session. "
                f"Found: {listed(list(value))}. {advice(head, self._options)}"
                "Name it with --column session=NAME, or leave NAME out if the file is one session."
            )
        self._account.notes["Files that name no session, each read as one session: {n}."] += 1

    def _why_not(self, name: str, head: list[Any], strays: list[tuple[str, BrokenRecord]]) -> str:
        if not strays:
            return f"{name} holds no messages. Check that the export finished."
        if not (fields := _fields(head)):
            return f"{strays[0][0]}: {strays[0][1]}. Give each message a `role` and a `content`."
        likeliest = advice(head, self._options)
        first = self._layouts.plan(tuple(fields)).first
        if "text" not in first and (archive := archive_in(head, self._options)):
            return (
                f"{name} lists the archives of an export, and holds no chats. Download {archive} "
                "by its link in this file, and pass that zip."
            )
        if "text" in first:
            remedy = "--column speaker=NAME, or --column speaker= if users wrote every message"
        elif "messages" in first and not likeliest:
            return f"{strays[0][0]}: {strays[0][1]}. A chat is a list of `role` and `content`."
        else:
            remedy = (
                "--column speaker=NAME --column text=NAME, or "
                "--column prompt=NAME --column reply=NAME, or --column messages=NAME"
            )
        return (
            f"{name}: cannot tell who said what. Found: {listed(fields, 30)}. "
            f"{likeliest}Name the columns with {remedy}."
        )

    def _refuse(self, name: str, refusal: NotALog) -> None:
        self._refusals = self._refusals or [refusal]
        self._account.leave_out("files and sheets with no chats that we recognise", name)

    def require_sound(self, name: str) -> None:
        """Raise what can be known only once every record has been seen."""
        account, options, fields = self._account, self._options, _fields(self._head)
        for key, row in self._chains.joined():
            self._spool.add(key, row)
        for part, column in self._layouts.unmet.items():
            if fields:
                met = {p: c for p, c in options.columns.items() if p not in self._layouts.unmet}
                raise StylelibError(
                    f"{name} has no column {column!r} for the {part}. Found: {listed(fields, 30)}. "
                    f"{advice(self._head, replace(options, columns=met))}".strip()
                )
        self._layouts.speakers.require_settled(
            account.speakers, lambda: advice(self._head, options)
        )
        if self._spool.messages:
            return
        if self._refusals and not account.left_out.keys() & {"broken lines", NO_TEXT}:
            raise self._refusals[0]
        dropped = "; ".join(f"{kind}: {count:,}" for kind, count in account.left_out.items())
        remedy = "Pass CSV, JSON, JSON Lines, .xlsx or Parquet, or a folder or an archive of them."
        if events := account.examples.get(OTHER_EVENTS):
            remedy = f"The events are {listed(events)}: name them with --user NAME and --bot NAME."
        if NO_TEXT in account.left_out:
            remedy = "Name the text with --column text=NAME."
        found = f"Found: {listed(fields, 30)}. {advice(self._head, options)}" if fields else ""
        dropped = f" (left out: {dropped})" if dropped else ""
        raise StylelibError(f"{name} holds no messages{dropped}. {found}{remedy}")

    def conversations(self) -> Iterator[Conversation]:
        account, options = self._account, self._options
        viable = viable_readings(self._layouts.rows.against, options.dates)
        drawn = split = 0
        snapshots, sides = Snapshots(), Sides(self._layouts.speakers, account)
        for number, key, spooled in self._spool.sessions():
            drawn += sum(bool(row.speaker) for row in spooled)
            _check_key(key, spooled, account)
            chats = last_requests(spooled, account) if key.startswith(OPENING) else [(key, spooled)]
            for place, (name, said) in enumerate(chats):
                split += place > 0
                if rows := _public(in_order(sides.with_staff(said), viable, account), account):
                    if options.dates:
                        rows = [_with_iso_date(row, viable[0]) for row in rows]
                    chat = _conversation(name, rows)
                    snapshots.see(chat)
                    sides.see(rows)
                    self.numbers.append(number + split)
                    yield self._counted(chat)
        snapshots.conclude(account)
        if options.sample is not None:
            account.leave_out("messages outside the sample", count=self._spool.messages - drawn)
            account.notes[f"Whole sessions were drawn at random, with seed {options.seed}."] += 1
        sides.conclude()
        if self._refusals:
            account.cautions.add(
                "Some files or sheets were left out, as no chats were recognised in them. "
                "Pass one alone to see why."
            )

    def _counted(self, chat: Conversation) -> Conversation:
        account = self._account
        messages = sum(message.speaker == "user" for message in chat.messages)
        turns = [turn.speaker for turn in chat.turns()]
        account.sessions += 1
        account.user_messages += messages
        account.bot_messages += len(chat.messages) - messages
        account.user_turns += turns.count("user")
        account.bot_turns += turns.count("bot")
        if not messages:
            account.notes["Sessions in which no user spoke: {n}."] += 1
        return chat


def _fields(records: list[Any]) -> list[str]:
    return next((list(record) for record in records if isinstance(record, dict)), [])


def _check_key(key: str, rows: list[Row], account: Account) -> None:
    """Notice a key that several sessions may have come to share."""
    if key.casefold() in _GAPS:
        account.cautions.add(
            "A session's key is a word for a gap, such as `null` or `NA`, so it may hold messages "
            "of many chats. Remove those rows, or name another key with --column session=NAME."
        )
    rounded = _ROUNDED.fullmatch(key)
    if rounded and len(rounded[1]) < int(rounded[2]):
        raise StylelibError(
            f"{rows[0].where}: a spreadsheet has rounded the session's key to {key}, so different "
            "sessions may now share it. Use the export as it was before it was saved again, or "
            "name another key with --column session=NAME."
        )


def _public(rows: list[Row], account: Account) -> list[Row]:
    """Without a help desk's private notes. A flag that a whole chat shares marks no note."""
    for name in dict.fromkeys(name for row in rows for name in row.columns):
        if (private := _PRIVATE_IF.get(plain(name))) is not None:
            said = [row for row in rows if truth(label(row.columns.get(name))) is not private]
            if said or all(row.speaker == "bot" for row in rows):
                account.leave_out("private notes", count=len(rows) - len(said))
                return said
    return rows


def _with_iso_date(row: Row, reading: int) -> Row:
    """Spell a date that needed `--dates` so that it never does again."""
    if not row.time or row.time[0] == row.time[1] or (seconds := row.time[reading]) is None:
        return row
    moment = datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None).isoformat()
    return row._replace(columns=row.columns | {row.stamps[-1]: moment})


def _conversation(key: str, rows: list[Row]) -> Conversation:
    columns: dict[str, object] = {}
    for name in dict.fromkeys(name for row in rows for name in row.columns):
        values = tuple(row.columns.get(name) for row in rows)
        columns[name] = values[0] if len(set(values)) == 1 else values
    messages = tuple(Message(cast(Speaker, row.speaker), row.text) for row in rows)
    return Conversation(key, messages, columns)
