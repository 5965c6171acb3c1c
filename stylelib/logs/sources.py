"""From a file to its records, whatever its format."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from stylelib.logs.account import Account
from stylelib.logs.delimited import delimited_records, has_header
from stylelib.logs.files import File, decoded
from stylelib.logs.json_records import UNDECODABLE, Record, json_records, lines_of, undecodable
from stylelib.logs.options import Options
from stylelib.logs.speakers import Speakers
from stylelib.logs.tables import HEAD, parquet_records, sheets
from stylelib.logs.transcripts import has_time, is_transcript, transcript


class Source(NamedTuple):
    """`alone` means that it is the whole log."""

    name: str
    records: Iterator[Record]
    alone: bool
    is_table: bool


def sources_in(file: File, options: Options, speakers: Speakers, account: Account) -> list[Source]:
    name, chosen = file.name, options.columns
    if file.kind == "workbook":
        tables = sheets(file, options.sheet, chosen, account)
        return [Source(*table, file.alone and len(tables) == 1, True) for table in tables]
    if file.kind == "parquet":
        return [Source(name, parquet_records(file), file.alone, True)]
    text = decoded(file, options.encoding, account)
    if records := json_records(text, name, account):
        return [Source(name, records, file.alone, False)]
    head = list(islice((line for line in lines_of(text, name) if line[1].strip()), HEAD))
    text.seek(0)
    lines = (line for _, line in head)
    if head and is_transcript(head[0][1], speakers) and not has_header(lines, chosen):
        messages = transcript(lines_of(text, name), speakers, timed=has_time(head[0][1]))
        return [Source(name, _transcript_records(messages, name, account), file.alone, False)]
    return [Source(name, delimited_records(text, name, head, chosen, account), file.alone, True)]


def _transcript_records(
    messages: Iterator[tuple[int, dict[str, Any]]], name: str, account: Account
) -> Iterator[Record]:
    for number, message in messages:
        if any(map(undecodable, message.values())):
            account.broken(f"{name}, line {number}", UNDECODABLE)
        else:
            yield Record(f"{name}, line {number}", message)
