"""The paper's eight policies (Section 5), and the two further steps that they are made of."""

import math

import numpy as np

from stylelib.core.errors import require_between, require_positive
from stylelib.core.geometry import Array, clip, cosine, norm
from stylelib.policies.core import Memory, Policy, State, Turn, chain
from stylelib.policies.registry import register

KAPPAS = (0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0)
ALPHAS = (0.01, 0.025, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0)
EPSILONS = (0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0)
RADII = (0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0)

# The author's cache counts a user's style as seen before when it is this close to the bot's.
SIMILAR = 0.99
CACHE_HIT = "cache_hit"


@register()
def static() -> Policy:
    """Stay at home (Equation 1)."""
    return Policy("static", lambda state, turn: state._replace(style=state.home))


@register()
def uncapped() -> Policy:
    """Take on the target at once (Equation 2)."""
    return Policy.from_rule("uncapped", lambda style, aim: aim)


@register(kappa=KAPPAS)
def cap(kappa: float = 0.25) -> Policy:
    """Step toward the target, but no further than `kappa` in a turn (Equation 3)."""
    require_positive(kappa=kappa)
    return Policy.from_rule("cap", lambda style, aim: clip(aim - style, kappa) + style)


@register(alpha=ALPHAS)
def ema(alpha: float = 0.5) -> Policy:
    """Go the share `alpha` of the way to the target (Equation 4)."""
    require_between(0, 1, alpha=alpha)
    return Policy.from_rule("ema", lambda style, aim: alpha * (aim - style) + style)


@register(epsilon=EPSILONS)
def dead_band(epsilon: float = 0.1) -> Policy:
    """Take on the target if it is more than `epsilon` away, and else stay (Equation 5).

    The protocol says whether distance is Euclidean, as printed, or one minus the cosine.
    """
    require_between(0, math.inf, epsilon=epsilon)

    def step(state: State, turn: Turn) -> State:
        last, target = state.style, turn.target
        distance = 1 - cosine(last, target) if turn.distance == "cosine" else norm(target - last)
        return state._replace(style=np.where((distance <= epsilon)[:, None], last, target))

    return Policy("dead_band", step)


@register(radius=RADII)
def leash(radius: float = 0.75) -> Policy:
    """Take on the target, but stay within `radius` of home."""
    require_positive(radius=radius)

    def step(state: State, turn: Turn) -> State:
        return state._replace(style=state.home + clip(turn.target - state.home, radius))

    return Policy("leash", step)


@register()
def cache() -> Policy:
    """Keep the last style on a cache hit, and else take on the target.

    The protocol says whether a hit is a repeated utterance, or a user whose style is the bot's.
    """

    def remember(home: Array) -> Memory:
        return {CACHE_HIT: np.zeros(len(home))}

    def step(state: State, turn: Turn) -> State:
        hit = cosine(turn.user, state.style) >= SIMILAR if turn.cache == "similar" else turn.repeat
        style = np.where(hit[:, None], state.style, turn.target)
        return State(state.home, style, {CACHE_HIT: hit.astype(float)})

    return Policy("cache", step, remember=remember)


@register(kappa=KAPPAS, alpha=(0.1, 0.25, 0.5))
def hybrid(kappa: float = 0.25, alpha: float = 0.5) -> Policy:
    """EMA, with its step capped (Equation 6)."""
    return chain(ema(alpha), cap(kappa))


@register(kappa=(0.1, 0.25, 0.5, 1.0), radius=RADII)
def hybrid_radius(kappa: float = 0.25, alpha: float = 0.5, radius: float = 0.75) -> Policy:
    """Hybrid, on a leash."""
    return chain(hybrid(kappa, alpha), leash(radius))


@register(kappa=KAPPAS)
def hybrid_cache(kappa: float = 0.25, alpha: float = 0.5) -> Policy:
    """Hybrid, but it stays as it is on a cache hit."""
    return chain(hybrid(kappa, alpha), cache())


def paper(
    *, kappa: float = 0.25, alpha: float = 0.5, epsilon: float = 0.1, radius: float = 0.75
) -> list[Policy]:
    """The paper's eight policies, by default at its settings."""
    return [
        static(),
        uncapped(),
        cap(kappa),
        ema(alpha),
        dead_band(epsilon),
        hybrid(kappa, alpha),
        hybrid_radius(kappa, alpha, radius),
        hybrid_cache(kappa, alpha),
    ]
