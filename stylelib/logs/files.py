"""From a path to the files in it, through folders and archives, and from bytes to lines."""

import codecs
import gzip
import io
import json
import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal, NamedTuple, cast

from stylelib.core.errors import StylelibError
from stylelib.core.storage import trying
from stylelib.logs import options
from stylelib.logs.account import Account
from stylelib.logs.fields import SURROGATE
from stylelib.logs.options import NotALog

_SUFFIXES = tuple(".json .jsonl .ndjson .csv .tsv .txt .log .xlsx .parquet .gz .zip".split())
_EXPORTED = re.compile(r"conversations(-\d+)?\.json")
_BESIDE_AN_EXPORT = {"chat.html", "user.json", "users.json", "projects.json"}
# In order of name, a ConvoKit corpus has the fields of its chats and speakers before its messages.
_OF_CONVOKIT = ("conversations.json", "speakers.json", "utterances.json")
FORMATS = "CSV, JSON, JSON Lines, .xlsx or Parquet"
CHUNK = 1 << 20
Lines = Iterator[tuple[int, str]]
# What the standard library raises on a damaged, encrypted or exotic archive.
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)

# A byte that does not decode becomes a lone surrogate, so that its line can be named.
codecs.register_error("stylelib.mark", lambda error: ("\udcff", cast(UnicodeError, error).end))  # type: ignore[attr-defined]


@dataclass
class Allowance:
    """How much more may be unpacked from one archive."""

    name: str
    packed: int
    spent: int = 0

    def require_room(self, size: int) -> None:
        total = self.spent + size
        most = min(options.MAX_UNPACKED, max(options.RATIO_FROM, options.MAX_RATIO * self.packed))
        if total > most:
            raise StylelibError(
                f"{self.name} unpacks to over {most / 1e6:,.0f} MB. The limit for an archive is "
                f"{options.MAX_UNPACKED / 1e9:g} GB, and {options.MAX_RATIO} times its own size. "
                "If it really is a log, unpack it and pass the folder."
            )

    def spend(self, size: int) -> None:
        self.require_room(size)
        self.spent += size


@dataclass(frozen=True)
class File:
    """An open file that is not an archive. `alone` means that it is the whole log."""

    name: str
    stream: IO[bytes]
    alone: bool
    allowance: Allowance | None = None
    kind: Literal["text", "workbook", "parquet"] = "text"


class Record(NamedTuple):
    """A table's row or a JSON value. `array` counts the file's outermost arrays before it."""

    where: str
    value: Any
    array: int = 0


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turn a failure to read or unpack into our own error."""
    try:
        with trying(f"read {name}"):
            yield
    except _DAMAGE as error:
        raise StylelibError(f"{name} is damaged ({error}). Export or download it again.") from error


def files_in(path: Path, account: Account) -> Iterator[File]:
    """Each file at a path that may hold chats, unpacked. `-` is standard input."""
    with reading(path):
        if path.is_dir():
            names = [str(file.relative_to(path)) for file in path.rglob("*") if file.is_file()]
            wanted = _wanted(names, account)
            for name in wanted:
                with reading(name), (path / name).open("rb") as stream:
                    yield from _unpacked(File(name, stream, len(wanted) == 1), account)
        elif str(path) == "-" or path.is_fifo():
            pipe = sys.stdin.buffer if str(path) == "-" else path.open("rb")
            with pipe, _copied(pipe) as copy:
                yield from _unpacked(File("standard input", copy, True), account)
        elif path.is_file():
            with path.open("rb") as stream:
                yield from _unpacked(File(path.name, stream, True), account)
        else:
            raise StylelibError(f"There is no file or folder {path}. Check the path.")


def _wanted(names: list[str], account: Account) -> list[str]:
    """The files of a folder or an archive that may hold chats, with part2 before part10."""
    paths = {name: PurePosixPath(name.replace("\\", "/")) for name in names}
    visible = {
        name: path.name.lower()
        for name, path in paths.items()
        if not any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)
    }
    is_convokit = any(last.startswith("utterances.json") for last in visible.values())
    wanted = [n for n, last in visible.items() if is_convokit and last.startswith(_OF_CONVOKIT)]
    if not wanted and _BESIDE_AN_EXPORT & set(visible.values()):
        # The rest of an export is settings and uploads, which may look like logs.
        wanted = [name for name, last in visible.items() if _EXPORTED.fullmatch(last)]
    wanted = wanted or [
        name
        for name, last in visible.items()
        if last.rstrip(".-0123456789").endswith(_SUFFIXES) or len(visible) == 1
    ]
    for name in sorted(visible.keys() - set(wanted)):
        account.leave_out("other files", name)
    return sorted(wanted, key=lambda name: re.sub(r"\d+", lambda run: run[0].zfill(20), name))


@contextmanager
def _copied(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield copy


def _unpacked(file: File, account: Account, depth: int = 0) -> Iterator[File]:
    file.stream.seek(0)
    magic = file.stream.read(4)
    # The unpacked size is checked before any work is spent on it.
    while file.allowance and (chunk := file.stream.read(CHUNK)):
        file.allowance.spend(len(chunk))
    if not magic.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
        yield replace(file, kind="parquet") if magic == b"PAR1" else file
        return
    if depth == options.MAX_ARCHIVE_DEPTH:
        raise StylelibError(f"{file.name} is packed over {depth} archives deep. Unpack it first.")
    allowance = file.allowance or Allowance(file.name, file.stream.seek(0, io.SEEK_END))
    file.stream.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        with gzip.GzipFile(fileobj=file.stream, mode="rb") as stream:
            inner = File(file.name, cast(IO[bytes], stream), file.alone, allowance)
            yield from _unpacked(inner, account, depth + 1)
    elif file.allowance is None:
        yield from _members(file, allowance, account, depth)
    else:
        # A zip is read from its end, which in a packed stream means unpacking it over and over.
        with _copied(file.stream) as copy:
            yield from _members(replace(file, stream=copy), allowance, account, depth)


def _members(file: File, allowance: Allowance, account: Account, depth: int) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(file.stream)
    except ValueError as error:
        raise zipfile.BadZipFile(error) from error
    members = {info.filename: info for info in archive.infolist() if info.filename[-1:] != "/"}
    if "xl/workbook.xml" in members:
        allowance.spend(sum(info.file_size for info in members.values()))
        yield File(file.name, file.stream, file.alone, kind="workbook")
        return
    wanted = _wanted(list(members), account)
    allowance.require_room(sum(members[name].file_size for name in wanted))
    for name in wanted:
        if members[name].flag_bits & 1:
            raise StylelibError(f"{file.name} needs a password. Unpack it and pass the folder.")
        try:
            stream = archive.open(members[name])
        except (ValueError, OverflowError) as error:
            raise zipfile.BadZipFile(error) from error
        with stream:
            inner = File(f"{file.name}/{name}", stream, file.alone and len(wanted) == 1, allowance)
            yield from _unpacked(inner, account, depth + 1)


def decoded(file: File, encoding: str | None, account: Account) -> io.TextIOWrapper:
    """The file as text, with its line ends as they are."""
    file.stream.seek(0)
    head = file.stream.read(4096)
    even, odd = head[::2].count(0), head[1::2].count(0)
    if head.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF32_BE)):
        encoding = json.detect_encoding(head)
    elif encoding is None and max(even, odd) > len(head) / 8 > min(even, odd):
        encoding = "utf-16-be" if even > odd else "utf-16-le"  # As databases export it, unmarked.
    elif encoding is None and (even + odd > 2 or head.startswith(b"%PDF")):
        raise NotALog(f"{file.name} is not text. Save it as {FORMATS}.")
    elif encoding is None and not _is_utf8(file.stream):
        account.notes["Text that is not UTF-8 was read as cp1252; --encoding names another."] += 1
        encoding = "cp1252"
    file.stream.seek(0)
    return io.TextIOWrapper(file.stream, encoding or "utf-8", errors="stylelib.mark", newline="")


def numbered_lines(text: IO[str], name: str) -> Lines:
    for number, line in enumerate(iter(lambda: text.readline(options.MAX_RECORD + 1), ""), 1):
        options.require_short(len(line), name, number)
        # Joining files leaves their byte-order marks at the starts of lines.
        yield number, line.lstrip("\ufeff")


def is_sound(text: str, where: str, account: Account) -> bool:
    """Whether all of a record could be decoded. If not, it is broken, in all of its lines."""
    if not (sound := text.isascii() or not SURROGATE.search(text)):
        account.broken(where, "it has bytes that do not fit the file's encoding (see --encoding)")
    return sound


def _is_utf8(stream: IO[bytes]) -> bool:
    """Whether most of what is not ASCII is valid UTF-8.

    Encoding detectors take one damaged byte for cp1252, and so would garble every other line.
    """
    stream.seek(0)
    valid = invalid = 0
    for chunk in iter(lambda: stream.read(CHUNK), b""):
        text = chunk.decode(errors="ignore")
        valid += len(text) - len(text.encode("ascii", "ignore"))
        invalid += len(chunk) - len(text.encode())
    return invalid <= valid
