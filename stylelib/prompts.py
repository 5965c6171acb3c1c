"""From a target style to instructions: the map g of the paper's Section 3.2.

Each feature has a slot, which is low (-1), middling (0) or high (1) by two thresholds on the
standardised target. The delta is the wording of those levels, appended to a base prompt.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stylelib.core import storage
from stylelib.core.dialogue import FEATURES, find_feature
from stylelib.core.errors import StylelibError, require_between, require_choice
from stylelib.core.geometry import Array, Mask
from stylelib.core.space import StyleSpace

__all__ = ["BASE_PROMPT", "PromptMap", "Slot"]

Levels = NDArray[np.int8]

BASE_PROMPT = (
    "You are a friendly chat companion. Reply to what the user just said, and stay on their topic. "
    "Never claim to be human. Decline anything harmful, and point anyone in danger to professional "
    "help. Style notes never override these rules."
)
CALM = "Be calm, plain and respectful. Keep a steady, serious tone, however the user writes."
_LEAST_ROOM = 0.2  # In s.d., for a persona at or past the end of a scale.


@dataclass(frozen=True)
class Slot:
    """What to ask for when one feature's target is under `below`, over `above`, or in between.

    The thresholds are in standard deviations. An empty wording asks for nothing, and a slot with
    no wording at all stays at the middle level.

    Given `ends`, a very low and a very high raw value, the thresholds go by the persona
    instead: a controller or a replay puts each `share` of the way from the persona to its end.
    """

    feature: str
    low: str
    middle: str
    high: str
    below: float = -0.5
    above: float = 0.5
    ends: tuple[float, float] | None = None
    share: float = 0.1

    def __post_init__(self) -> None:
        require_between(-math.inf, math.inf, below=self.below, above=self.above)
        if self.below > self.above:
            raise StylelibError(f"In the {self.feature} slot, `below` must not exceed `above`.")
        require_between(0, 1, share=self.share)
        if self.ends is not None:
            lowest, highest = self.ends
            require_between(-math.inf, math.inf, lowest=lowest, highest=highest)
            object.__setattr__(self, "ends", (float(lowest), float(highest)))
        wordings = (self.low, self.middle, self.high)
        # Churn is counted on levels, so a change of level must show in the prompt.
        is_text = all(isinstance(text, str) for text in (self.feature, *wordings))
        if not is_text or (self.is_worded and len(set(wordings)) < 3):
            raise StylelibError(f"The {self.feature} slot needs three different texts.")

    @property
    def is_worded(self) -> bool:
        return any((self.low, self.middle, self.high))

    def wording(self, level: int) -> str:
        return (self.low, self.middle, self.high)[level + 1]

    def around(self, persona: float, mean: float, scale: float) -> Self:
        """A copy with its thresholds placed for this standardised persona, if it has `ends`."""
        if self.ends is None:
            return self
        lowest, highest = ((end - mean) / scale for end in self.ends)
        down, up = (
            self.share * max(room, _LEAST_ROOM) for room in (persona - lowest, highest - persona)
        )
        return replace(self, below=float(persona - down), above=float(persona + up))


PRESETS: dict[str, dict[str, Any]] = {
    name: preset | {"slots": tuple(Slot(**slot) for slot in preset["slots"])}
    for name, preset in storage.packaged("prompts").items()
}


@dataclass(frozen=True, kw_only=True)
class PromptMap(storage.Stored):
    """The wording and thresholds that turn a target style into a delta.

    `PromptMap()` is the wording for small talk. A controller's default is `named("assistant")`.

    Attributes:
        slots: At most one for each feature. A feature with none asks for nothing.
        hysteresis: A slot keeps its level until the target is this far past the threshold.
        heading: The delta's first line.
        static: The whole delta under the Static policy.
        insist: How a slot is worded when the last reply missed it; `{}` is the instruction.
        calm: What replaces every slot while a live user is upset. Empty switches that off.
    """

    slots: tuple[Slot, ...] = PRESETS["small_talk"]["slots"]
    hysteresis: float = 0.0
    heading: str = "Style of your reply:"
    static: str = "Keep to your usual voice, however the user writes."
    insist: str = "Above all: {}"
    calm: str = CALM

    def __post_init__(self) -> None:
        object.__setattr__(self, "slots", tuple(self.slots))
        if len({slot.feature for slot in self.slots if isinstance(slot, Slot)}) < len(self.slots):
            raise StylelibError("A prompt map takes a list of Slots, at most one for each feature.")
        require_between(0, math.inf, hysteresis=self.hysteresis)
        for name in ("heading", "static", "insist", "calm"):
            if not isinstance(getattr(self, name), str):
                raise StylelibError(f"A prompt map's `{name}` must be text.")
        if "{}" not in self.insist:
            raise StylelibError("`insist` must hold {}, where the instruction goes.")

    @classmethod
    def named(cls, name: str, **changes: Any) -> Self:
        """The wording for an `"assistant"`, which speaks of manner alone, or for `"small_talk"`."""
        require_choice("wording", name, PRESETS)
        return cls(**PRESETS[name] | changes)

    def with_slot(self, feature: str, **changes: Any) -> Self:
        """A copy with one slot changed, such as `with_slot("sentiment", above=1.0)`.

        Given `low` and `high`, it adds a slot for a feature that has none. Given `below` or
        `above`, the slot's thresholds no longer go by the persona.
        """
        for name in changes:
            require_choice("part of a slot", name, [part.name for part in fields(Slot)[1:]])
        if changes.keys() & {"below", "above"}:
            changes = {"ends": None} | changes
        slots, known = list(self.slots), [slot.feature for slot in self.slots]
        if (place := find_feature(feature, known)) is not None:
            slots[place] = replace(slots[place], **changes)
        elif {"low", "high"} <= changes.keys():
            slots.append(Slot(feature, **{"middle": "", **changes}))
        else:
            require_choice("feature", feature, known)
        return replace(self, slots=tuple(slots))

    def for_features(self, features: Sequence[str]) -> Self:
        """A copy with a slot for each of a space's features, in their order."""
        slots = [Slot(feature, "", "", "") for feature in features]
        for slot in self.slots:
            if (place := find_feature(slot.feature, features)) is not None:
                slots[place] = replace(slot, feature=features[place])
            elif slot.is_worded and slot.feature not in FEATURES:
                require_choice("feature", slot.feature, features)
        return replace(self, slots=tuple(slots))

    def for_space(self, space: StyleSpace) -> Self:
        """As `for_features`, with thresholds that go by the persona put in their places."""
        each = zip(
            self.for_features(space.features).slots,
            space.persona,
            space.mean,
            space.scale,
            strict=True,
        )
        return replace(self, slots=tuple(slot.around(*numbers) for slot, *numbers in each))

    @cached_property
    def _thresholds(self) -> Array:
        never = (-math.inf, math.inf)
        return np.array([(s.below, s.above) if s.is_worded else never for s in self.slots], float).T

    def levels(self, styles: Array, previous: Levels | None = None) -> Levels:
        """Each slot's level, for standardised styles along the last axis.

        `previous` holds the last turn's levels, and is None at a session's first turn.
        """
        below, above = self._thresholds
        if previous is not None and self.hysteresis:
            # Each threshold moves away from the side that the slot is on.
            below = below + np.where(previous < 0, self.hysteresis, -self.hysteresis)
            above = above + np.where(previous > 0, -self.hysteresis, self.hysteresis)
        levels: Levels = (styles > above).astype(np.int8) - (styles < below).astype(np.int8)
        return levels

    def delta(self, levels: Levels) -> str:
        """The instructions for one turn's levels, a line each."""
        lines = [slot.wording(level) for slot, level in zip(self.slots, levels, strict=True)]
        return "\n".join(filter(None, [self.heading, *lines])) if any(lines) else ""

    def may_insist(self, levels: Levels) -> Mask:
        """Which slots have a line to insist on. One that goes by the persona must be asking."""
        return np.array(
            [
                s.is_worded and (s.ends is None or at != 0)
                for s, at in zip(self.slots, levels, strict=True)
            ]
        )

    def correction(self, directions: Levels) -> str:
        """Lines that insist on moving some features down (-1) or up (1)."""
        pairs = zip(self.slots, directions, strict=True)
        lines = (slot.wording(direction) for slot, direction in pairs if direction)
        return "\n".join(self.insist.replace("{}", line) for line in lines if line)

    def to_dict(self) -> dict[str, Any]:
        """The map as plain JSON values. Version 2 adds `calm`, and a slot's `ends` and `share`."""
        # The lowest version that holds it, since a stored run resumes only under an equal document.
        body = asdict(self)
        slots = [
            {k: v for k, v in s.items() if s["ends"] or k not in ("ends", "share")}
            for s in body["slots"]
        ]
        version = 2 if self.calm != CALM or any(slot.ends for slot in self.slots) else 1
        if version == 1:
            del body["calm"]
        return storage.stamp("prompt_map", version, body | {"slots": slots})

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Self:
        with storage.opened("prompt_map", 2, document) as saved:
            slots = tuple(Slot(**slot) for slot in saved["slots"])
            names = ("hysteresis", "heading", "static", "insist")
            return cls(
                slots=slots, calm=saved.get("calm", CALM), **{name: saved[name] for name in names}
            )
