"""Delimited text, workbooks and DataFrames, a row at a time."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

import pandas as pd

from stylelib.core.errors import StylelibError, require_choice
from stylelib.logs import options
from stylelib.logs.account import Account, counted
from stylelib.logs.content import label
from stylelib.logs.files import File
from stylelib.logs.json_records import UNDECODABLE, Record, lines_of, too_long, undecodable
from stylelib.logs.names import candidates, header_score, plain

_HEAD = 50  # rows in which to look for the header
_LONGEST_HEADER = 100_000
_Rows = Iterator[tuple[str, Sequence[Any]]]


def _header_row(rows: Sequence[Sequence[Any]], chosen: Mapping[str, str]) -> int:
    """The likeliest header, or failing that the first row that is more than a title."""

    def merit(index: int) -> tuple[bool, int, bool]:
        names = [name for name in map(label, rows[index]) if name]
        enough, known = header_score(names, chosen)
        # A row of messages has one usual name as a matter of course: `user` or `bot`.
        return enough, known if known > 1 else 0, len(names) > 1

    return max(range(len(rows)), key=merit)


def _records(
    header: Sequence[Any], rows: _Rows, chosen: Mapping[str, str], account: Account
) -> Iterator[Record]:
    names: dict[str, None] = {}
    for place, name in enumerate(map(label, header), 1):
        names[name if name and name not in names else f"{name or 'column'} {place}"] = None
    found = candidates(list(names), chosen)
    vital = [found[part][0] for part in ("session", "speaker", "text", "prompt") if found[part]]
    least = max((list(names).index(name) + 1 for name in vital), default=2)
    filled = (row for row in rows if any(label(value) for value in row[1]))
    head = list(islice(filled, 2))
    # Qualtrics follows its header with the questions' wording and, in CSV, with their ids.
    extra = 0
    for place, (_, cells) in enumerate(head, 1):
        under = {plain(name): label(value) for name, value in zip(names, cells, strict=False)}
        ids = sum(bool(re.match(r'\{\s*"ImportId"', text)) for text in under.values())
        if ids > len(under) / 2 or plain(under.get("responseid", "")) == "responseid":
            extra = place
    account.leave_out("extra header rows", count=extra)
    for where, cells in chain(head[extra:], filled):
        if cells == header:
            account.leave_out("repeated headers")
        elif len(cells) == 1 and cells[0] == "```":
            continue  # The end of a code block that the table was pasted from.
        elif len(cells) < min(least, len(names)) or any(map(label, cells[len(names) :])):
            account.broken(
                where, f"it has {counted(len(cells), 'cell')}, and the header {len(names)}"
            )
        else:
            yield Record(where, dict(zip(names, chain(cells, [None] * len(names)), strict=False)))


def delimited_records(
    text: IO[str], name: str, chosen: Mapping[str, str], account: Account
) -> Iterator[Record]:
    lines = lines_of(text, name)
    head = list(islice(((number, line) for number, line in lines if line.strip()), _HEAD))
    if not head:
        return
    csv.field_size_limit(max(csv.field_size_limit(), options.MAX_RECORD + 1))
    splits = [
        (number, line, mark, next(csv.reader([line[:_LONGEST_HEADER]], delimiter=mark)))
        for number, line in head
        for mark in sorted(",;\t|", key=line[:_LONGEST_HEADER].count, reverse=True)
    ]
    start, line, mark, _ = splits[_header_row([cells for *_, cells in splits], chosen)]
    account.leave_out("title rows", count=sum(number < start for number, _ in head))
    text.seek(0)
    rows = _split(islice(lines_of(text, name), start - 1, None), name, mark, line, account)
    if first := next(rows, None):
        yield from _records(first[1], rows, chosen, account)


def _split(
    lines: Iterator[tuple[int, str]], name: str, mark: str, header: str, account: Account
) -> _Rows:
    """Rows of cells. After a stray quote, reading resumes on the next line."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()
    size = retried = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            size += len(numbered[1])
            if size > options.MAX_RECORD:
                raise too_long(f"{name}, line {taken[0][0]}")
            yield numbered[1]

    padded = 0 < header.count(mark) == header.count(f"{mark} ")
    line_end = header[len(header.rstrip("\r\n")) :] or "\n"
    reader = csv.reader(feed(), delimiter=mark, strict=True, skipinitialspace=padded)
    while True:
        taken.clear()
        size = 0
        try:
            cells = next(reader, None)
        except csv.Error:
            number, line = taken[0]
            # Reading lines again must not cost more than reading the file twice.
            if retried <= taken[-1][0]:
                retried += len(taken) - 1
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
            reader = csv.reader(feed(), delimiter=mark, strict=True, skipinitialspace=padded)
            # Tab-separated files are often written with no quoting at all.
            bare = mark == "\t" and line.count(mark) == header.count(mark)
            if not bare or len(taken) > 1 or line.count('"') % 2:
                for _ in taken:
                    account.broken(f"{name}, line {number}", "a quote is out of place or unclosed")
                continue
            cells = line.rstrip("\r\n").split(mark)
        if cells is None:
            return
        where = f"{name}, line {taken[0][0]}"
        if any(undecodable(line) for _, line in taken):
            account.broken(where, UNDECODABLE)
        elif len(taken) > 1:
            # An editor that changes a file's line ends changes those inside its cells too.
            yield where, [value.replace(line_end, "\n") for value in cells]
        else:
            yield where, cells


def sheets(
    file: File, only: str | None, chosen: Mapping[str, str], account: Account
) -> list[tuple[str, Iterator[Record]]]:
    """The name and the records of each visible sheet."""
    import openpyxl

    def guarded(steps: Iterator[Any]) -> Iterator[Any]:
        while True:
            try:
                with warnings.catch_warnings(action="ignore"):
                    batch = list(islice(steps, 1000))
            except Exception as error:  # openpyxl lets through whatever its XML parser raises.
                raise StylelibError(
                    f"{file.name} is a damaged workbook ({error}). Save it again, or as CSV."
                ) from error
            if not batch:
                return
            yield from batch

    values, formulas = guarded(
        openpyxl.load_workbook(file.stream, read_only=True, data_only=computed)
        for computed in (True, False)
    )

    def records(title: str) -> Iterator[Record]:
        for book in (values, formulas):
            book[title].reset_dimensions()  # Some programs write a wrong size.
        pairs = guarded(zip(values[title].values, formulas[title].values, strict=True))
        rows = (
            (f"{file.name}, sheet {title!r}, row {number}", list(map(_typed, *pair)))
            for number, pair in enumerate(pairs, 1)
            if any(value is not None for value in pair[1])
        )
        if head := list(islice(rows, _HEAD)):
            start = _header_row([cells for _, cells in head], chosen)
            account.leave_out("title rows", count=start)
            width = max(len(cells) for _, cells in head)
            header, *body = (
                (at, cells + [None] * (width - len(cells))) for at, cells in head[start:]
            )
            rest = ((at, cells + [None] * (width - len(cells))) for at, cells in rows)
            yield from _records(header[1], chain(body, rest), chosen, account)

    titles = [sheet.title for sheet in values.worksheets if only or sheet.sheet_state == "visible"]
    if only is not None:
        require_choice("sheet", only, titles)
        titles = [only]
    account.leave_out("other sheets", count=len(values.worksheets) - len(titles))
    return [(f"{file.name}, sheet {title!r}", records(title)) for title in titles]


def _typed(value: Any, formula: Any) -> Any:
    """What a person typed: a spreadsheet takes a message that starts with `=` for a formula."""
    failed = value is None or (isinstance(value, str) and value.startswith("#"))
    value = formula if failed and isinstance(formula, str) else value
    return value.replace("_x000D_\n", "\n") if isinstance(value, str) else value


def _native(value: Any, depth: int = 0) -> Any:
    """A value of pandas, NumPy or Arrow as plain Python."""
    if isinstance(value, str) or depth > options.MAX_NESTING:
        return value if depth <= options.MAX_NESTING else None
    if isinstance(value, Mapping):
        return {str(name): _native(item, depth + 1) for name, item in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [_native(item, depth + 1) for item in value]
    return None if value is pd.NA or value is pd.NaT else value


def memory_records(source: Iterable[Any], name: str) -> Iterator[Record]:
    """The rows of a DataFrame, of a `datasets.Dataset`, or of any iterable of dictionaries."""
    if isinstance(source, pd.DataFrame):
        frame: Any = source
        levels = [level for level in frame.index.names if level and level not in frame.columns]
        frame = frame.reset_index(levels) if levels else frame
        if frame.columns.has_duplicates:
            raise StylelibError("Two columns of this DataFrame have one name. Rename one.")
        rows = frame.itertuples(index=False, name=None)
        source = (dict(zip(frame.columns, row, strict=True)) for row in rows)
    for number, row in enumerate(source):
        yield Record(f"{name}, row {number}", _native(row))
