"""The profile engine's rhythm as a policy: spells of no change, and a jump at each analysis."""

import numpy as np

from stylelib.core.errors import require_between, require_count
from stylelib.core.geometry import Array, Indices, Mask
from stylelib.policies.core import Memory, Policy, State, Turn
from stylelib.policies.registry import register

LONGEST_WINDOW = 1000


def updates_at(turn: Array | Indices, first: int, every: int) -> Mask:
    """Whether the cadence moves at each of these turns, which count from 1."""
    due: Mask = (turn >= first) & ((turn - first) % every == 0)
    return due


@register(every=(1, 2, 5, 10), weight=(0.2, 0.4, 0.6, 0.8, 1.0))
def cadence(every: int = 10, weight: float = 0.6, first: int = 5, window: int = 30) -> Policy:
    """Stay at home until turn `first`. Then, and `every` turns after, move to a blend.

    The blend is `weight` × (the mean of the last `window` targets) + (1 − `weight`) × home.
    Home is the persona, except under the published protocol on a corpus.
    """
    require_count(1, every=every, first=first, window=window)
    require_between(1, LONGEST_WINDOW, window=window)
    require_between(0, 1, weight=weight)

    def remember(home: Array) -> Memory:
        return {"turn": np.zeros(len(home)), "recent": np.zeros((len(home), window, home.shape[1]))}

    def step(state: State, turn: Turn) -> State:
        number = state.memory["turn"] + 1
        recent = np.concatenate([state.memory["recent"][:, 1:], turn.target[:, None]], axis=1)
        due = updates_at(number, first, every)
        mean = recent[due].sum(axis=1) / np.minimum(number[due], window)[:, None]
        style = state.style.copy()
        style[due] = weight * mean + (1 - weight) * state.home[due]
        return State(state.home, style, {"turn": number, "recent": recent})

    return Policy("cadence", step, remember=remember)
