"""Taking in a log: from its files to rows, and from the rows to conversations."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

from stylelib.core.dialogue import Conversation, Message, Speaker
from stylelib.core.errors import StylelibError
from stylelib.logs.account import Account, listed
from stylelib.logs.content import flatten, label
from stylelib.logs.files import decoded, files_in, reading
from stylelib.logs.json_records import Record, json_records
from stylelib.logs.layouts import Layouts, Unrecognised, Within
from stylelib.logs.names import plain
from stylelib.logs.options import BrokenRecord, NotALog, Options
from stylelib.logs.order import in_order, viable_readings
from stylelib.logs.requests import OPENING, Snapshots, last_requests
from stylelib.logs.rows import NOT_THE_CHAT, OTHER_EVENTS, Row
from stylelib.logs.speakers import truth
from stylelib.logs.spool import Spool
from stylelib.logs.tables import delimited_records, sheets

_PATIENCE = 10_000  # records that a file may start with before one is recognised
_NEVER_A_SESSION = ("name", "model", "refusal", "toolcallid", "uuid", "messageid")
_TOP = Within()
_ROUNDED = re.compile(r"\d[.,]?(\d*)E\+(1[1-9]|[2-9]\d)")
_GAPS = ("null", "none", "nan", "na", "n/a", "#n/a", "undefined", "\\n")
_PRIVATE_IF = {"public": False, "ispublic": False, "private": True, "isprivate": True}
_PEOPLE, _MACHINES = (
    {"agent", "operator", "support", "admin"},
    {"bot", "chatbot", "ai", "assistant"},
)


class Intake:
    def __init__(self, options: Options, account: Account, spool: Spool) -> None:
        self._options, self._account, self._spool = options, account, spool
        self._layouts = Layouts(options, account)
        self._refusals: list[NotALog] = []
        self._fields: list[str] = []

    def take_path(self, path: Path) -> None:
        options, account = self._options, self._account
        for file in files_in(path, account):
            with reading(file.name):
                if file.workbook:
                    tables = sheets(file, options.sheet, options.columns, account)
                    for name, rows in tables:
                        self.take(rows, name, alone=file.alone and len(tables) == 1, table=True)
                    continue
                try:
                    text = decoded(file, options.encoding, account)
                except NotALog as refusal:
                    self._refuse(file.name, refusal)
                    continue
                if records := json_records(text, file.name, account):
                    self.take(records, file.name, alone=file.alone, table=False)
                else:
                    rows = delimited_records(text, file.name, options.columns, account)
                    self.take(rows, file.name, alone=file.alone, table=True)

    def take(self, records: Iterator[Record], name: str, *, alone: bool, table: bool) -> None:
        """Spool one file's messages. Until one record is recognised, it may be no log at all."""
        self._layouts.begin_file("" if alone else f"{name}#")
        strays: list[tuple[str, BrokenRecord]] = []
        recognised = False
        keyed: bool | None = None
        fields: list[str] = []
        for where, value, group in records:
            if not fields and isinstance(value, dict):
                fields = list(value)
                self._fields = self._fields or fields
            try:
                found = list(self._layouts.read(value, where, _TOP))
                for key, row in found:
                    if row and row.speaker:
                        if keyed and key is None:
                            raise BrokenRecord("it names no session, though other lines do")
                        if keyed is None and key is None:
                            self._accept_as_one_session(value, row, name, alone)
                        if keyed is False and key is not None:
                            self._account.cautions.add("Some messages name no session.")
                        keyed = key is not None
            except BrokenRecord as error:
                if recognised or not isinstance(error, Unrecognised):
                    self._account.broken(where, error)
                    continue
                strays.append((where, error))
                if len(strays) == _PATIENCE:
                    break
                continue
            if not recognised:
                recognised = True
                # In a table, rows before the first chat are those whose chat is empty.
                self._account.leave_out("empty chats", count=len(strays) * table)
                for stray in () if table else strays:
                    self._account.broken(*stray)
            for key, row in found:
                if key or row:
                    self._spool.add(
                        key or (f"#{group + 1}" if alone else f"{name}#{group + 1}"), row
                    )
        if not recognised:
            self._refuse(name, NotALog(self._why_not(name, fields, strays)))

    def _accept_as_one_session(self, value: Any, row: Row, name: str, alone: bool) -> None:
        if "session" in self._options.columns:
            return
        others = [
            column
            for column in row.columns
            if column not in row.stamps and plain(column) not in _NEVER_A_SESSION
        ]
        if alone and (others or self._layouts.plan(tuple(flatten(value))).is_pair):
            raise StylelibError(
                f"{name}: cannot tell which column names the session. "
                f"Found: {listed(list(value))}. Pass --column session=NAME, "
                "or --column session= if the file is one session."
            )
        self._account.notes["Files that name no session, each read as one session: {n}."] += 1

    def _why_not(self, name: str, fields: list[str], strays: list[tuple[str, BrokenRecord]]) -> str:
        if not strays:
            return f"{name} holds no messages. Check that the export finished."
        if not fields:
            return f"{strays[0][0]}: {strays[0][1]}. Give each message a `role` and a `content`."
        first = self._layouts.plan(tuple(fields)).first
        if "text" in first:
            remedy = "--column speaker=NAME, or --column speaker= if users wrote every message"
        elif "messages" in first:
            return f"{strays[0][0]}: {strays[0][1]}. A chat is a list of `role` and `content`."
        else:
            remedy = (
                "--column speaker=NAME --column text=NAME, or "
                "--column prompt=NAME --column reply=NAME, or --column messages=NAME"
            )
        return f"{name}: cannot tell who said what. Found: {listed(fields, 30)}. Pass {remedy}."

    def _refuse(self, name: str, refusal: NotALog) -> None:
        self._refusals = self._refusals or [refusal]
        self._account.leave_out("files and sheets with no chats that we recognise", name)

    def require_sound(self, name: str) -> None:
        """Raise what can be known only once every record has been seen."""
        account = self._account
        for part, column in self._layouts.unmet.items():
            if self._fields:
                raise StylelibError(
                    f"{name} has no column {column!r} for the {part}. "
                    f"Found: {listed(self._fields, 30)}."
                )
        self._layouts.speakers.require_settled(account.speakers)
        if self._spool.messages:
            return
        if self._refusals and not account.layouts and "broken lines" not in account.left_out:
            raise self._refusals[0]
        dropped = "; ".join(f"{kind}: {count:,}" for kind, count in account.left_out.items())
        remedy = "Pass CSV, JSON, JSON Lines or .xlsx, or a folder or an archive of them."
        if events := account.examples.get(OTHER_EVENTS):
            remedy = f"The events are {listed(events)}: name them with --user NAME and --bot NAME."
        if "messages with no text" in account.left_out:
            remedy = f"Found: {listed(self._fields, 30)}. Name the text with --column text=NAME."
        raise StylelibError(
            f"{name} holds no messages{f' (left out: {dropped})' if dropped else ''}. {remedy}"
        )

    def conversations(self) -> Iterator[Conversation]:
        account, options = self._account, self._options
        viable = viable_readings(self._layouts.rows.against, options.dates)
        drawn = 0
        snapshots = Snapshots()
        for key, spooled in self._spool.sessions():
            drawn += sum(bool(row.speaker) for row in spooled)
            _check_key(key, spooled, account)
            chats = last_requests(spooled, account) if key.startswith(OPENING) else [(key, spooled)]
            for name, said in chats:
                if rows := _public(in_order(said, viable, account), account):
                    if options.dates:
                        rows = [_with_iso_date(row, viable[0]) for row in rows]
                    chat = _conversation(name, rows)
                    snapshots.see(chat)
                    yield self._counted(chat)
        snapshots.conclude(account)
        if options.sample is not None:
            account.leave_out("messages outside the sample", count=self._spool.messages - drawn)
            account.notes[f"Whole sessions were drawn at random, with seed {options.seed}."] += 1
        self._caution_one_sided()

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

    def _caution_one_sided(self) -> None:
        account = self._account
        if not account.bot_messages and "system" in account.examples.get(NOT_THE_CHAT, ()):
            account.cautions.add(
                "No message is the bot's. If `system` is the bot, pass --bot system."
            )
        if OTHER_EVENTS in account.left_out and not (
            account.bot_messages and account.user_messages
        ):
            account.cautions.add(
                "Only one side speaks. If the other is among the events that were left out, "
                "name its event with --user NAME or --bot NAME."
            )
        names = {plain(name) for name in account.speakers.get("bot", ())}
        if names & _PEOPLE and names & _MACHINES:
            account.cautions.add(
                "Both an agent and a bot answer, and both were read as the bot. If the agent is a "
                "person, leave them out with --ignore NAME."
            )
        if self._refusals:
            account.cautions.add(
                "Some files or sheets were left out, as no chats were recognised in them. "
                "Pass one alone to see why."
            )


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
    """Without a help desk's private notes. A flag that a whole session shares marks no note."""
    for name in rows[0].columns if rows else ():
        if (private := _PRIVATE_IF.get(plain(name))) is not None:
            said = [row for row in rows if truth(label(row.columns.get(name))) is not private]
            if said:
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
