"""Policies that the paper does not have.

Synchrony and stability are cosines, so `heading` and `compass` steer the style's direction, and
choose its length separately. `kalman` and `hold` move in the space as the paper's policies do.
`cadence` is the profile engine's rhythm: spells of no change, and a jump at each analysis.
"""

import math

import numpy as np

from stylelib.core.errors import require_between, require_count, require_positive
from stylelib.core.geometry import Array, dot, norm, unit
from stylelib.policies.classic import ALPHAS
from stylelib.policies.core import Memory, Policy, State, Turn
from stylelib.policies.registry import register

# A style is never asked to be shorter than this, in standard deviations: a much shorter one would
# cross no instruction's threshold, and would score well on the cosines while saying nothing.
_LEAST_LENGTH = 1.0
_LENGTH_RATE = 0.25
# The share of `compass`'s picture of the user that each turn replaces.
_HABIT_RATE = 0.2
_LONGEST_WINDOW = 1000


def _with_length(direction: Array, last: Array, target: Array) -> Array:
    """A style in this direction, whose length follows how far the target reaches along it."""
    length = norm(last)
    reach = np.maximum(dot(direction, target), _LEAST_LENGTH)
    return direction * (length + _LENGTH_RATE * (reach - length))[:, None]


def _aim(now: Array, usual: Array, home: Array, habit: float, pull: float) -> Array:
    aim = (1 - habit) * now + habit * usual
    return aim + pull * unit(home) if pull else aim


@register(alpha=ALPHAS)
def heading(alpha: float = 0.25, habit: float = 0.0, pull: float = 0.0) -> Policy:
    """An EMA of directions, so that an extreme turn counts no more than a mild one.

    It aims at the target's direction, with the share `habit` replaced by the user's mean direction
    so far, plus `pull` times the direction of home.
    """
    require_between(0, 1, alpha=alpha, habit=habit)
    require_between(0, math.inf, pull=pull)

    def remember(home: Array) -> Memory:
        return {"total": np.zeros_like(home), "turns": np.zeros(len(home))}

    def step(state: State, turn: Turn) -> State:
        now, last = unit(turn.target), unit(state.style)
        total, turns = state.memory["total"] + now, state.memory["turns"] + 1
        aim = _aim(now, total / (turns + 1)[:, None], state.home, habit, pull)
        style = _with_length(unit(last + alpha * (aim - last)), state.style, turn.target)
        return State(state.home, style, {"total": total, "turns": turns})

    return Policy("heading", step, remember=remember)


@register(alpha=ALPHAS, pull=(0.0, 0.2, 0.5))
def compass(alpha: float = 0.3, habit: float = 0.5, pull: float = 0.0) -> Policy:
    """Turn through the share `alpha` of the angle to the aim, and less when the aim is unsure.

    The aim is as in `heading`, with a mean that favours recent turns. An EMA turns in proportion
    to the sine of the angle, so it hardly turns when it faces away from the user. This does.
    """
    require_between(0, 1, alpha=alpha, habit=habit)
    require_between(0, math.inf, pull=pull)

    def step(state: State, turn: Turn) -> State:
        now, last = unit(turn.target), unit(state.style)
        usual = state.memory["usual"] + _HABIT_RATE * (now - state.memory["usual"])
        aim = _aim(now, usual, state.home, habit, pull)
        ahead = dot(aim, last)
        sideways = aim - ahead[:, None] * last
        aside = norm(sideways)
        angle = np.minimum(alpha * norm(aim), 1) * np.arctan2(aside, ahead)
        # With the aim dead ahead or dead behind, `sideways` is rounding error and no way to turn.
        across = np.sin(angle) / np.where(aside > 1e-9, aside, np.inf)
        direction = unit(np.cos(angle)[:, None] * last + across[:, None] * sideways)
        return State(
            state.home, _with_length(direction, state.style, turn.target), {"usual": usual}
        )

    return Policy("compass", step, remember=lambda home: {"usual": np.zeros_like(home)})


@register(noise=(1000, 300, 100, 50, 30, 20, 10, 5, 3, 2, 1, 0.3, 0.1))
def kalman(noise: float = 10.0, wander: float = 0.1) -> Policy:
    """A Kalman filter's estimate of the user's lasting style.

    It starts at home with variance 1. The lasting style wanders by the variance `wander` a turn,
    and each turn shows it with the variance `noise`.
    """
    require_positive(noise=noise)
    require_between(0, math.inf, wander=wander)

    def step(state: State, turn: Turn) -> State:
        variance = state.memory["variance"] + wander
        gain = variance / (variance + noise)
        style = state.style + gain[:, None] * (turn.target - state.style)
        return State(state.home, style, {"variance": (1 - gain) * variance})

    return Policy("kalman", step, remember=lambda home: {"variance": np.ones(len(home))})


@register(alpha=ALPHAS)
def hold(alpha: float = 0.15, epsilon: float = 0.5) -> Policy:
    """Hold still until an EMA of the targets is more than `epsilon` away, and then move to it."""
    require_between(0, 1, alpha=alpha)
    require_between(0, math.inf, epsilon=epsilon)

    def step(state: State, turn: Turn) -> State:
        estimate = state.memory["estimate"] + alpha * (turn.target - state.memory["estimate"])
        changed = norm(estimate - state.style) > epsilon
        style = np.where(changed[:, None], estimate, state.style)
        return State(state.home, style, {"estimate": estimate})

    return Policy("hold", step, remember=lambda home: {"estimate": home})


@register(every=(1, 2, 5, 10), weight=(0.2, 0.4, 0.6, 0.8, 1.0))
def cadence(every: int = 10, weight: float = 0.6, first: int = 5, window: int = 30) -> Policy:
    """Stay at home until turn `first`. Then, and `every` turns after, move to a blend.

    The blend is `weight` × (the mean of the last `window` targets) + (1 − `weight`) × home.
    Home is the persona, except under the published protocol on a corpus.
    """
    require_count(1, every=every, first=first, window=window)
    require_between(1, _LONGEST_WINDOW, window=window)
    require_between(0, 1, weight=weight)

    def remember(home: Array) -> Memory:
        return {"turn": np.zeros(len(home)), "recent": np.zeros((len(home), window, home.shape[1]))}

    def step(state: State, turn: Turn) -> State:
        number = state.memory["turn"] + 1
        recent = np.concatenate([state.memory["recent"][:, 1:], turn.target[:, None]], axis=1)
        due = (number >= first) & ((number - first) % every == 0)
        mean = recent[due].sum(axis=1) / np.minimum(number[due], window)[:, None]
        style = state.style.copy()
        style[due] = weight * mean + (1 - weight) * state.home[due]
        return State(state.home, style, {"turn": number, "recent": recent})

    return Policy("cadence", step, remember=remember)
