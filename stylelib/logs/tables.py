"""Tables, a row at a time: CSV, workbooks, Parquet and DataFrames."""

import csv
import io
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd

from stylelib.core.errors import StylelibError, import_extra, require_choice
from stylelib.logs import options
from stylelib.logs.account import Account, counted
from stylelib.logs.fields import label
from stylelib.logs.files import Allowance, File, Lines, Record, is_sound
from stylelib.logs.names import Chosen, candidates, header_score, plain

HEAD = 50  # rows in which to look for the header
_LONGEST_HEADER = 100_000  # characters
_Rows = Iterator[tuple[str, Sequence[Any]]]


def csv_records(lines: Lines, name: str, chosen: Chosen, account: Account) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), options.MAX_RECORD + 1))
    if head := list(islice(lines, HEAD)):
        start = _header_row([cells_of(line, chosen) for _, line in head], chosen, account)
        rows = _csv_rows(chain(head[start:], lines), name, head[start][1], chosen, account)
        sound = ((where, row) for where, row in rows if is_sound("".join(row), where, account))
        yield from _under_header(sound, chosen, account)


def cells_of(line: str, chosen: Chosen) -> list[str]:
    """A line's cells, if it were the header."""
    return _split(line, _separator(line, chosen))


def _split(line: str, mark: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=mark, skipinitialspace=True))


def _separator(header: str, chosen: Chosen) -> str:
    """The mark that gives the most usual names, or else cells. Chat is too full of marks to ask."""

    def merit(mark: str) -> tuple[tuple[bool, int], int]:
        cells = _split(header, mark)
        return header_score(cells, chosen), len(cells)

    marks = [mark for mark in ",;\t|" if len(_split(header, mark)) > 1]
    return max(marks, key=merit, default="\x1f")  # One column's cells may hold any punctuation.


def _csv_rows(lines: Lines, name: str, header: str, chosen: Chosen, account: Account) -> _Rows:
    """Rows of cells. After a stray quote, reading resumes on the next line."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()
    size = retried = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while numbered := (again.popleft() if again else next(lines, None)):
            size = len(numbered[1]) + (size if taken else 0)
            taken.append(numbered)
            options.require_short(size, name, taken[0][0])
            yield numbered[1]

    mark = _separator(header, chosen)
    spaced = header.count(mark) == header.count(f"{mark} ") > 0
    line_end = header[len(header.rstrip("\r\n")) :] or "\n"
    while True:
        try:
            for cells in csv.reader(feed(), strict=True, delimiter=mark, skipinitialspace=spaced):
                if len(taken) > 1:
                    # An editor that changes a file's line ends changes those inside its cells too.
                    cells = [value.replace(line_end, "\n") for value in cells]
                yield f"{name}, line {taken[0][0]}", cells
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
        # Reading lines again must not cost more than reading the file twice.
        if retried <= taken[-1][0]:
            retried += len(taken) - 1
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
        # Tab-separated files are often written with no quoting at all.
        bare = mark == "\t" and line.count(mark) == header.count(mark)
        if bare and len(taken) == 1 and line.count('"') % 2 == 0:
            yield f"{name}, line {number}", line.rstrip("\r\n").split(mark)
        else:
            for _ in taken:
                account.broken(f"{name}, line {number}", "a quote is out of place or unclosed")
        taken.clear()


def _header_row(rows: Sequence[Sequence[Any]], chosen: Chosen, account: Account) -> int:
    """The likeliest header, or failing that the first row that is more than a title."""

    def merit(index: int) -> tuple[bool, int, int]:
        names = [name for name in map(label, rows[index]) if name]
        enough, known = header_score(names, chosen)
        # A row of messages has one usual name as a matter of course: `user` or `bot`.
        return enough, known if known > 1 else 0, min(len(names), 2)

    start = max(range(len(rows)), key=merit)
    account.leave_out("title rows", count=sum(any(map(label, row)) for row in rows[:start]))
    return start


def _under_header(rows: _Rows, chosen: Chosen, account: Account) -> Iterator[Record]:
    """The rows after the first, with its cells as their fields' names."""
    _, header = next(rows, ("", ()))
    names: dict[str, None] = {}
    for place, name in enumerate(map(label, header), 1):
        names[name if name and name not in names else f"{name or 'column'} {place}"] = None
    found = candidates(list(names), chosen)
    vital = [found[part][0] for part in ("session", "speaker", "text", "prompt") if found[part]]
    least = max((list(names).index(name) + 1 for name in vital), default=2)
    filled = (row for row in rows if any(map(label, row[1])))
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
            size = counted(len(cells), "cell")
            account.broken(where, f"it has {size}, and the header {len(names)}")
        else:
            yield Record(where, dict(zip(names, chain(cells, [None] * len(names)), strict=False)))


def sheets(
    file: File, only: str | None, chosen: Chosen, account: Account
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
        if head := list(islice(rows, HEAD)):
            start = _header_row([cells for _, cells in head], chosen, account)
            width = max(len(cells) for _, cells in head)
            body = chain(head[start:], rows)
            padded = ((at, cells + [None] * (width - len(cells))) for at, cells in body)
            yield from _under_header(padded, chosen, account)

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


def parquet_records(file: File) -> Iterator[Record]:
    arrow, parquet = (import_extra(name, "parquet") for name in ("pyarrow", "pyarrow.parquet"))
    allowance = file.allowance or Allowance(file.name, file.stream.seek(0, io.SEEK_END))

    def rows() -> Iterator[Any]:
        try:
            table = parquet.ParquetFile(file.stream)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            allowance.require_room(sum(group.total_byte_size for group in groups))
            for batch in table.iter_batches(batch_size=256):
                allowance.spend(batch.nbytes)
                yield from batch.to_pylist(maps_as_pydicts="lossy")
        except (arrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise StylelibError(f"{file.name} is a damaged Parquet file ({error}).") from error

    return memory_records(rows(), file.name)


def _native(value: Any) -> Any:
    """A value of pandas, NumPy or Arrow as plain Python."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {str(name): _native(item) for name, item in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [_native(item) for item in value]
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
        try:
            value = _native(row)
        except RecursionError:
            raise StylelibError(f"{name}, row {number}: it is nested too deeply.") from None
        yield Record(f"{name}, row {number}", value)
