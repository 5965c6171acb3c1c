"""Metrics: plain functions from a replay's `Turns` to a number for each turn.

At a turn, b is the bot's style, u the user's, b′ the bot's at the turn before, and p the persona.
A replay averages a metric within each session, and then over sessions. Where a metric is undefined
it is NaN, and is left out of those means.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylelib.core.dialogue import find_feature
from stylelib.core.errors import StylelibError
from stylelib.core.geometry import Array, Mask, cosine, norm, ratio, unit


class Turns(Protocol):
    """What a metric is given: the turns of all sessions at once, as read-only arrays.

    Each array has a row for each turn, and a style has a column for each feature, standardised.

    Attributes:
        bot: The bot's style.
        user: The user's style.
        previous: The bot's style at the turn before. At a session's first turn it is home, or NaN
            if the protocol leaves the first step out.
        persona: The persona, in every row.
        first: Whether the turn is its session's first.
        features: The name of each column.
        register_edges: Where formal ends and informal begins, in standardised informality.
        hits: 1 where the policy's cache was hit, and otherwise 0.
        levels: For each of the prompt's instructions, -1 (low), 0 or 1 (high).
        previous_levels: The same at the turn before, and 0 at a session's first turn.
    """

    bot: Array
    user: Array
    previous: Array
    persona: Array
    first: Mask
    features: tuple[str, ...]
    register_edges: Array
    hits: Array
    levels: NDArray[np.int8]
    previous_levels: NDArray[np.int8]


def synchrony(turns: Turns) -> Array:
    """cos(b, u): how nearly the bot's style points the way that the user's does."""
    return cosine(turns.bot, turns.user)


def stability(turns: Turns) -> Array:
    """cos(b, b′): how nearly the bot's style points the way that it did."""
    return cosine(turns.bot, turns.previous)


def coherence(turns: Turns) -> Array:
    """cos(b, p): how nearly the bot's style points the way that its persona does."""
    return cosine(turns.bot, turns.persona)


def gap(turns: Turns) -> Array:
    """‖b − u‖: the distance to the user, in standard deviations."""
    return norm(turns.bot - turns.user)


def step(turns: Turns) -> Array:
    """‖b − b′‖: the distance that the bot moved, from a session's second turn."""
    return np.where(turns.first, np.nan, norm(turns.bot - turns.previous))


def drift(turns: Turns) -> Array:
    """‖b − p‖: the distance to the persona."""
    return norm(turns.bot - turns.persona)


def register_flip_rate(turns: Turns) -> Array:
    """1 if register(b) ≠ register(b′), from a session's second turn; NaN with no informality.

    The three registers are formal, neutral and informal.
    """
    if (column := find_feature("informality", turns.features)) is None:
        return np.full(len(turns.bot), np.nan)
    low, high = turns.register_edges
    now, before = turns.bot[:, column], turns.previous[:, column]
    flipped = ((now < low) != (before < low)) | ((now > high) != (before > high))
    return np.where(turns.first, np.nan, flipped)


def cache_hit_rate(turns: Turns) -> Array:
    """1 on a cache hit, and otherwise 0."""
    return turns.hits


def prompt_churn(turns: Turns) -> Array:
    """Σ [level ≠ level′]: how many of the prompt's instructions changed, from the second turn."""
    return np.where(turns.first, np.nan, (turns.levels != turns.previous_levels).sum(axis=1))


def legibility(turns: Turns) -> Array:
    """1 − churn / instructions: the share that stayed. The paper does not define its own."""
    return 1 - ratio(prompt_churn(turns), np.array(turns.levels.shape[1]))


Metric = Callable[[Turns], ArrayLike]
_OF_STYLE = (synchrony, stability, coherence, register_flip_rate, cache_hit_rate, gap, step, drift)
TURN_METRICS = {metric.__name__: metric for metric in (*_OF_STYLE, prompt_churn, legibility)}
# Entropy is of a whole session, so it has no value at a turn.
METRICS = (*TURN_METRICS, "instruction_entropy")
COSINES = ("synchrony", "stability", "coherence")
DISTANCES = ("gap", "step", "drift")

OWN: dict[str, Metric] = {}


def register(metric: Metric) -> Metric:
    """Add a function of `Turns` to the metrics that are computed by default, under its name."""
    if metric.__name__ in METRICS:
        raise StylelibError(f"{metric.__name__!r} is one of stylelib's own metrics: rename yours.")
    OWN[metric.__name__] = metric
    return metric


__all__ = ["COSINES", "OWN", "Turns", "cosine", "norm", "register", "unit"]
__all__ += list(TURN_METRICS)
