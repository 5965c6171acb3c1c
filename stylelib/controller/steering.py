"""Two ways to bring a model's reply nearer the target than instructions alone do."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from stylelib.core.errors import require_choice, require_count
from stylelib.core.geometry import Array, cosine, norm
from stylelib.prompts import Levels

# A miss of under half a standard deviation is not worth a line of the prompt.
TOLERANCE = 0.5
# A candidate that takes more than this share of its wording from another message parrots it.
PARROT = 0.5


@dataclass(frozen=True, kw_only=True)
class Steering:
    """How hard to push a model toward the target. The default is instructions alone.

    Attributes:
        candidates: How many replies to draw in a turn, of which the nearest is kept.
        nearest: Whether nearest means by cosine, as synchrony does, or by distance.
        insist: On how many of the last reply's worst misses the next prompt insists.
    """

    candidates: int = 1
    nearest: Literal["cosine", "distance"] = "cosine"
    insist: int = 0

    def __post_init__(self) -> None:
        require_count(1, candidates=self.candidates)
        require_count(0, insist=self.insist)
        require_choice("measure of nearness", self.nearest, ("cosine", "distance"))
        # NumPy's integers cannot be saved as JSON.
        vars(self).update(candidates=int(self.candidates), insist=int(self.insist))

    def distances(self, styles: Array, target: Array) -> Array:
        """How far each style is from the target. At the origin, only distance can tell."""
        if self.nearest == "distance" or not target.any():
            return norm(styles - target)
        return np.nan_to_num(1 - cosine(styles, target), nan=1.0)

    def directions(self, miss: Array, wanted: Array, levels: Levels) -> Levels:
        """Which features to insist on, and which way.

        `miss` is the last target less the last reply, and `wanted` the new target less that reply.
        A miss counts only as far as the new target still lies that way, and never against its slot.
        """
        way = np.sign(miss)
        size = np.where(way * levels < 0, 0, np.minimum(way * miss, way * wanted))
        worst = np.argsort(-size, kind="stable")[: self.insist]
        directions = np.zeros_like(levels)
        directions[worst] = way[worst] * (size[worst] > TOLERANCE)
        return directions


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def echo(reply: str, source: str) -> float:
    """The share of a reply's pairs of words that are also in `source`; for one word, 0 or 1."""
    ours, theirs = _words(reply), _words(source)
    if len(ours) < 2:
        return float(bool(ours) and ours == theirs)
    known = set(pairwise(theirs))
    return sum(pair in known for pair in pairwise(ours)) / (len(ours) - 1)
