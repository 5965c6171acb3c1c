"""From a target style to instructions: the map g of the paper's Section 3.2.

Each feature has a slot, which is low (-1), middling (0) or high (1) by two thresholds on the
standardised target. The delta is the wording of those levels, appended to a base prompt.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stylelib.core import storage
from stylelib.core.dialogue import FEATURES, find_feature
from stylelib.core.errors import StylelibError, require_between, require_choice
from stylelib.core.geometry import Array

__all__ = ["BASE_PROMPT", "PromptMap", "Slot"]

Levels = NDArray[np.int8]

BASE_PROMPT = (
    "You are a friendly chat companion. Reply to what the user just said, and stay on their topic. "
    "Never claim to be human. Decline anything harmful, and point anyone in danger to professional "
    "help. Style notes never override these rules."
)


@dataclass(frozen=True)
class Slot:
    """What to ask for when one feature's target is under `below`, over `above`, or in between.

    The thresholds are in standard deviations. An empty wording asks for nothing, and a slot with
    no wording at all stays at the middle level.
    """

    feature: str
    low: str
    middle: str
    high: str
    below: float = -0.5
    above: float = 0.5

    def __post_init__(self) -> None:
        require_between(-math.inf, math.inf, below=self.below, above=self.above)
        if self.below > self.above:
            raise StylelibError(f"In the {self.feature} slot, `below` must not exceed `above`.")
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


# A middling target is the typical user, who is far briefer and more casual than a model left to
# itself. So those slots ask for something in the middle too.
_SLOTS = (
    Slot(
        "informality",
        "Be formal and polite.",
        "Be conversational.",
        "Be very casual, like a text to a friend.",
    ),
    Slot("sentiment", "Sound sober, not cheerful.", "", "Sound warm and upbeat."),
    Slot(
        "sentence_length",
        "Reply in one very short sentence of about 4 words.",
        "Reply in one short sentence of about 8 words.",
        "Reply in one sentence of about 15 words.",
    ),
    Slot(
        "readability",
        "Use advanced vocabulary.",
        "Use everyday words.",
        "Use only short, simple words.",
    ),
    Slot("social", "Keep it impersonal.", "", "Mention people, friends or family."),
    Slot("cognitive", "State things flatly.", "", "Say what you think or know."),
    Slot("affective", "Avoid emotional words.", "", "Say what you love or feel."),
    Slot("function_words", "Drop filler words.", "", "Use small words like I, it and that."),
)


@dataclass(frozen=True, kw_only=True)
class PromptMap(storage.Stored):
    """The wording and thresholds that turn a target style into a delta.

    Attributes:
        slots: At most one for each feature. A feature with none asks for nothing.
        hysteresis: A slot keeps its level until the target is this far past the threshold.
        heading: The delta's first line.
        static: The whole delta under the Static policy.
        insist: How a slot is worded when the last reply missed it; `{}` is the instruction.
    """

    slots: tuple[Slot, ...] = _SLOTS
    hysteresis: float = 0.0
    heading: str = "Style of your reply:"
    static: str = "Keep to your usual voice, however the user writes."
    insist: str = "Above all: {}"

    def __post_init__(self) -> None:
        object.__setattr__(self, "slots", tuple(self.slots))
        if len({slot.feature for slot in self.slots if isinstance(slot, Slot)}) < len(self.slots):
            raise StylelibError("A prompt map takes a list of Slots, at most one for each feature.")
        require_between(0, math.inf, hysteresis=self.hysteresis)
        if not all(isinstance(text, str) for text in (self.heading, self.static, self.insist)):
            raise StylelibError("A prompt map's `heading`, `static` and `insist` must be text.")
        if "{}" not in self.insist:
            raise StylelibError("`insist` must hold {}, where the instruction goes.")

    def with_slot(self, feature: str, **changes: Any) -> Self:
        """A copy with one slot changed, such as `with_slot("sentiment", above=1.0)`.

        Given `low` and `high`, it adds a slot for a feature that has none.
        """
        for name in changes:
            require_choice("part of a slot", name, ("low", "middle", "high", "below", "above"))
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

    def correction(self, directions: Levels) -> str:
        """Lines that insist on moving some features down (-1) or up (1)."""
        pairs = zip(self.slots, directions, strict=True)
        lines = (slot.wording(direction) for slot, direction in pairs if direction)
        return "\n".join(self.insist.replace("{}", line) for line in lines if line)

    def to_dict(self) -> dict[str, Any]:
        body = asdict(self)
        return storage.stamp("prompt_map", 1, body | {"slots": list(body["slots"])})

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Self:
        with storage.opened("prompt_map", 1, document) as saved:
            slots = tuple(Slot(**slot) for slot in saved["slots"])
            names = ("hysteresis", "heading", "static", "insist")
            return cls(slots=slots, **{name: saved[name] for name in names})
