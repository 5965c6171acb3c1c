"""From scores to a paragraph for the system prompt. Its words are in `wording.toml`."""

from typing import NamedTuple

from stylelib.core.storage import packaged
from stylelib.profiles.profile import SCORES, Reading

# Scores are compared at this many decimals, so that 0.8 − 0.5 is not more than 0.3.
DECIMALS = 9


class Bands(NamedTuple):
    """What to say under `low_edge`, over `high_edge`, and from one to the other."""

    low: str
    middle: str
    high: str
    low_edge: float = 0.3
    high_edge: float = 0.7

    def wording(self, score: float) -> str:
        score = round(score, DECIMALS)
        if score < self.low_edge:
            return self.low
        return self.high if score > self.high_edge else self.middle


_WORDING = packaged("profiles/wording")
BANDS = {name: Bands(**bands) for name, bands in _WORDING["bands"].items()}
LAYOUTS, NOTES = _WORDING["layouts"], _WORDING["notes"]


def instruction(reading: Reading) -> str:
    sentences = [BANDS[name].wording(getattr(reading, name)) for name in SCORES]
    return " ".join([*sentences, LAYOUTS[reading.structure_preference]])
