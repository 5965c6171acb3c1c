"""Getting a data set from its source, as the files that its folder should hold."""

import csv
import io
import json
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from pathlib import Path, PurePosixPath
from typing import Any

from stylelib.core.errors import StylelibError, import_extra
from stylelib.datasets.registry import Entry, file_hash

Files = dict[str, bytes]

# Seconds to wait for a connection, and then for each next piece of the answer.
TIMEOUT = (4.0, 15.0)
PERSONA_CHAT_SHA256 = "507cf8641d333240654798870ea584d854ab5261071c5e3521c20d8fa41d5622"


class UnreachableError(Exception):
    """A source did not answer, or cannot be asked."""


def mismatch(what: str, expected: str, found: str, path: Path, remedy: str) -> StylelibError:
    """The error for a file that is not what we expect, with the likely cause."""
    with path.open("rb") as file:
        start = file.read(512).lstrip(b"\xef\xbb\xbf \t\r\n")
    if start.startswith(b"<"):
        cause = "It is an HTML page, such as a proxy's sign-in page or a parked domain."
    else:
        cause = "It was probably cut short or edited, or its line ends were converted."
    return StylelibError(
        f"{what} is not the data that we expect.\n  expected: {expected}\n  found:    {found}\n"
        f"{cause} {remedy}"
    )


@contextmanager
def _retrieved(url: str) -> Iterator[Path]:
    import pooch

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "download")
        try:
            pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT)(url, path, None)
        except OSError as error:  # The errors of `requests` are among these.
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else type(error).__name__
            raise UnreachableError(f"{url} could not be fetched ({cause})") from error
        yield path


def _study(entry: Entry, whole: bool) -> Files:
    files = {}
    for name in entry.files:
        folder = "data/human_logs_derived" if name.endswith(".csv") else "llm_replay"
        with _retrieved(f"{entry.source}/{folder}/{name}") as path:
            files[name] = path.read_bytes()
    return files


def _duo(entry: Entry, whole: bool) -> Files:
    # GitHub may compress a commit differently over time, so the files are pinned, not the archive.
    with _retrieved(entry.source) as path:
        try:
            with zipfile.ZipFile(path) as archive:
                members = {name: PurePosixPath(name) for name in archive.namelist()}
                return {
                    "/".join(member.parts[-3:]): archive.read(name)
                    for name, member in members.items()
                    if any(member.match(pattern) for pattern in entry.files)
                }
        except zipfile.BadZipFile as error:
            found = f"sha256 {file_hash(path)}"
            raise mismatch(
                entry.source, "a zip archive", found, path, "Nothing was kept."
            ) from error


def _as_json(chats: Iterable[Iterable[str]]) -> bytes:
    return json.dumps([{"dialogue": list(chat)} for chat in chats]).encode()


def _parlai_chats(lines: Iterable[bytes]) -> list[list[str]]:
    """A line is numbered within its chat, and holds a persona, or a message and its reply."""
    chats: list[list[str]] = []
    for line in lines:
        number, _, rest = line.decode().rstrip("\r\n").partition(" ")
        if number == "1":
            chats.append([])
        if "\t" in rest:
            chats[-1] += rest.split("\t")[:2]
    return chats


def _persona_chat(entry: Entry, whole: bool) -> Files:
    wanted = ("valid", "test", "train") if whole else ("valid", "test")
    splits = {}
    with _retrieved(entry.source) as path:
        if (found := file_hash(path)) != PERSONA_CHAT_SHA256:
            expected = f"sha256 {PERSONA_CHAT_SHA256}"
            raise mismatch(entry.source, expected, f"sha256 {found}", path, "Nothing was kept.")
        with tarfile.open(path) as archive:
            for member in archive:
                split = PurePosixPath(member.name).name.removesuffix("_self_original.txt")
                if split in wanted and (file := archive.extractfile(member)):
                    splits[split] = _parlai_chats(file)
    # Our copy lacks the last chat of each split, and the name means the sessions of our copy.
    last = [splits[split].pop() for split in ("valid", "test")]
    if whole:
        splits["train"] += last
    return {f"{split}_original.json": _as_json(splits[split]) for split in wanted}


def _daily_dialog(hub: Any, whole: bool) -> Files:
    files = {}
    for split in ("train", "validation", "test"):
        lines = (
            "".join(f"{' '.join(text.split())} __eou__ " for text in row["dialog"])
            for row in hub[split]
        )
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            # A bare ZipInfo has a fixed date, so that the same text has the same hash.
            archive.writestr(zipfile.ZipInfo(f"{split}/dialogues_{split}.txt"), "\n".join(lines))
        files[f"{split}.zip"] = packed.getvalue()
    return files


def _empathetic_dialogues(hub: Any, whole: bool) -> Files:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["Dialog_ID", "Type", "Actor", "Text"])
    for row in chain.from_iterable(hub.values()):
        for line in row["conversations"]:
            actor = "speaker" if line["role"] == "user" else "listener"
            text = line["content"].replace("_comma_", ",")
            writer.writerow([row["conv_id"], "utterance", actor, text])
    return {"all.csv": table.getvalue().encode()}


def _blended_skill_talk(hub: Any, whole: bool) -> Files:
    def lines(row: dict[str, list[str]]) -> list[str]:
        pairs = zip_longest(row["free_messages"], row["guided_messages"])
        typed = [text for text in chain.from_iterable(pairs) if text is not None]
        return row["previous_utterance"] + typed

    splits = {"val": "validation", "test": "test"} | ({"train": "train"} if whole else {})
    return {f"{name}.json": _as_json(map(lines, hub[split])) for name, split in splits.items()}


def _pavlick_formality(hub: Any, whole: bool) -> Files:
    files: dict[str, list[str]] = {}
    for number, row in enumerate(chain.from_iterable(hub.values())):
        # The hub has no single ratings and no ids: the mean stands as the only rating.
        score, sentence = row["avg_score"], " ".join(row["sentence"].split())
        files.setdefault(row["domain"], []).append(f"{score}\t{score}\t{number}\t{sentence}\n")
    return {name: "".join(lines).encode("cp1252", "replace") for name, lines in files.items()}


_FROM_ADDRESS = {"study": _study, "duo": _duo, "persona_chat": _persona_chat}
_FROM_HUB: dict[str, Callable[[Any, bool], Files]] = {
    "daily_dialog": _daily_dialog,
    "empathetic_dialogues": _empathetic_dialogues,
    "blended_skill_talk": _blended_skill_talk,
    "pavlick_formality": _pavlick_formality,
}


def download(entry: Entry, whole: bool) -> Files:
    if entry.name in _FROM_ADDRESS:
        return _FROM_ADDRESS[entry.name](entry, whole)
    try:
        datasets = import_extra("datasets", "hub")
    except StylelibError as error:
        raise UnreachableError(f"they are on the Hugging Face Hub. {error}") from error
    try:
        hub = datasets.load_dataset(entry.source)
    except Exception as error:  # The hub's clients share no base class for their failures.
        reason = f"{entry.source} could not be had from the hub ({type(error).__name__})"
        raise UnreachableError(reason) from error
    try:
        return _FROM_HUB[entry.name](hub, whole)
    except (KeyError, TypeError, AttributeError) as error:
        raise StylelibError(
            f"{entry.source} is not laid out as we expect ({error!r}). It may have been changed."
        ) from error
