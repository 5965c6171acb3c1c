"""What the user has told us about a log, and the limits that hold for every log."""

from collections.abc import Mapping
from dataclasses import dataclass

from stylelib.core.errors import StylelibError, require_choice, require_count
from stylelib.core.times import DATE_ORDERS

MAX_MESSAGE = 1_000_000  # characters
MAX_RECORD = 64_000_000  # characters in a line, a row or an element of a JSON array
MAX_UNPACKED = 50 * 10**9  # bytes
# Chat text packs about 10 to 1, and a decompression bomb 1,000 to 1.
MAX_RATIO = 400
RATIO_FROM = 100 * 10**6  # bytes
MAX_ARCHIVE_DEPTH = 3

PARTS = ("session", "speaker", "text", "turn", "time", "prompt", "reply", "messages", "participant")


class BrokenRecord(StylelibError):
    """One line or record cannot be read. The rest of the file may be sound."""


class Unrecognised(BrokenRecord):
    """A record is neither a message nor a chat."""


class NotALog(StylelibError):
    """A file holds nothing that we recognise. In a folder, the other files may."""


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `read_logs`, checked."""

    columns: Mapping[str, str]
    user: tuple[str, ...]
    bot: tuple[str, ...]
    ignore: tuple[str, ...]
    dates: str | None
    encoding: str | None
    sheet: str | None
    sample: int | None
    seed: int

    def __post_init__(self) -> None:
        for part in self.columns:
            require_choice("part of a log", part, PARTS)
        if self.dates is not None:
            require_choice("order of dates", self.dates, DATE_ORDERS)
        if self.sample is not None:
            require_count(1, sample=self.sample)
        require_count(0, seed=self.seed)
        if both := {name.casefold() for name in self.user} & {name.casefold() for name in self.bot}:
            raise StylelibError(f"{min(both)!r} cannot be both a user and the bot.")
        require_encoding(self.encoding)


def require_short(characters: int, file: str, line: int) -> None:
    if characters > MAX_RECORD:
        raise StylelibError(
            f"{file}, line {line}: one record is longer than the limit of {MAX_RECORD:,} "
            "characters. Look for an unclosed quote, or save a message or a chat a line."
        )


def require_encoding(encoding: str | None) -> None:
    if encoding is not None:
        try:
            "".encode(encoding)
        except (LookupError, ValueError) as error:
            raise StylelibError(
                f"Unknown encoding {encoding!r}. Give a name such as cp1250 or shift_jis."
            ) from error
