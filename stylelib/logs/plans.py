"""What each field of a record is for. Records with the same fields share a plan."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from stylelib.logs.content import Cell, cell
from stylelib.logs.names import USUAL, candidates, names_a_speaker, plain

# The fields that `stylelib convert` writes first. No other column may take their names.
OWN = ("session", "speaker", "text")
_VAGUE_TURNS = ("index", "idx", "order")


@dataclass(frozen=True)
class Plan:
    """The fields that could hold each part, the likeliest first, and each field's name as kept."""

    found: dict[str, list[str]]
    first: dict[str, str]
    kept_as: dict[str, str]
    is_message: bool
    is_pair: bool
    # The fields that give the order: a turn number, a time, and a date beside a time of day.
    stamps: tuple[str, ...]
    clock: tuple[str, ...]

    def columns(self, record: Mapping[str, Any], *used: str | None) -> dict[str, Cell]:
        return {
            kept: value
            for name, kept in self.kept_as.items()
            if name not in used and (value := cell(record[name])) is not None
        }


def plan_for(names: tuple[str, ...], chosen: Mapping[str, str]) -> Plan:
    found = candidates(names, chosen)
    if names[:3] == OWN and "speaker" not in chosen:
        # Beside our own three, `type` or `role` is just another column.
        found["speaker"].sort(key=lambda name: name != "speaker")
        found["is_user"] = found["is_bot"] = found["event"] = found["notice"] = []
    clock = found["time"][:1]
    if clock and "turn" not in chosen:
        # These may as well count the file's rows, or name a purchase. A time is surer.
        found["turn"] = [name for name in found["turn"] if plain(name) not in _VAGUE_TURNS]
    if clock and plain(clock[0]) == "time":
        clock = [name for name in names if plain(name) in ("date", "day")][:1] + clock
    overruled = {
        usual for part in ("turn", "time", "participant") if part in chosen for usual in USUAL[part]
    }
    kept_as = {}
    for name in names:
        if name in found["participant"] and "participant" in chosen:
            kept_as[name] = "participant"
        elif plain(name) in OWN or (
            plain(name) in overruled and name not in (*found["turn"], *clock)
        ):
            kept_as[name] = f"{name} (column)"
        else:
            kept_as[name] = str(cell(name) or "")
    speaks = names_a_speaker(found) or chosen.get("speaker") == ""
    is_pair = bool(found["prompt"] and (found["reply"] or "prompt" in chosen))
    is_pair = is_pair and (
        "prompt" in chosen or "reply" in chosen or not (speaks and found["text"])
    )
    return Plan(
        found=found,
        first={part: names[0] for part, names in found.items() if names},
        kept_as=kept_as,
        is_message=not is_pair and bool(speaks or found["event"]),
        is_pair=is_pair,
        stamps=tuple(kept_as[name] for name in (*found["turn"][:1], *clock)),
        clock=tuple(clock),
    )
