"""Policies: rules that choose the bot's next style from the user's."""

from stylelib.policies.beyond import compass, heading, hold, kalman
from stylelib.policies.cadence import cadence
from stylelib.policies.classic import (
    cache,
    cap,
    dead_band,
    ema,
    hybrid,
    hybrid_cache,
    hybrid_radius,
    leash,
    paper,
    static,
    uncapped,
)
from stylelib.policies.core import Policy, State, Turn, chain
from stylelib.policies.registry import grid, parse, register

__all__ = [
    "Policy",
    "State",
    "Turn",
    "cache",
    "cadence",
    "cap",
    "chain",
    "compass",
    "dead_band",
    "ema",
    "grid",
    "heading",
    "hold",
    "hybrid",
    "hybrid_cache",
    "hybrid_radius",
    "kalman",
    "leash",
    "paper",
    "parse",
    "register",
    "static",
    "uncapped",
]
