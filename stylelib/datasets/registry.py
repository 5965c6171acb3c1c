"""What we know of each data set: its files and their hashes, its source, licence and citation."""

import hashlib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    """A third party's data set.

    Attributes:
        files: For each file name or glob pattern in its folder, the `digest` to expect.
        variants: The digests of other copies of those files that read as the same data.
        source: Where it is downloaded from: an address, or a data set's name on the hub.
        pinned: Whether the source gives these very bytes. Other sources are converted to our
            layout, and may differ from our copy in small ways.
        rest: Where our copy is partial, the file that holds the other sessions.
    """

    name: str
    summary: str
    licence: str
    citation: str
    source: str
    files: Mapping[str, str]
    variants: Mapping[str, str] = field(default_factory=dict)
    pinned: bool = False
    rest: str | None = None

    @property
    def sha256(self) -> str:
        return combine(self.files.items())

    def patterns(self, whole: bool) -> list[str]:
        return [*self.files, self.rest] if whole and self.rest else [*self.files]


def combine(hashes: Iterable[tuple[str, str]]) -> str:
    """One hash for several named ones: that of the listing which `sha256sum` would print."""
    listing = "".join(f"{sha256}  {name}\n" for name, sha256 in sorted(hashes))
    return hashlib.sha256(listing.encode()).hexdigest()


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def matching(folder: Path, pattern: str) -> list[Path]:
    """The files that a pattern names, without the hidden ones that file managers leave."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))


def digest(folder: Path, pattern: str) -> str:
    """A file's SHA-256, or the combined hash of all the files that match a pattern."""
    if "*" not in pattern:
        return file_hash(folder / pattern)
    return combine((path.name, file_hash(path)) for path in matching(folder, pattern))


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
REGISTRY = {name: Entry(name, **fields) for name, fields in _ENTRIES.items()}

TWO_PEOPLE = ("daily_dialog", "empathetic_dialogues", "persona_chat", "blended_skill_talk")
CORPORA = (*TWO_PEOPLE, "duo")
NAMES = ("study", *CORPORA, "sample")
