"""Replay: policies run over logged turns. These are the parts from which to build an analysis."""

from stylelib.replays.hindsight import with_hindsight
from stylelib.replays.protocol import Protocol
from stylelib.replays.results import Replay, observe, replay
from stylelib.replays.stage import Stage, prepare
from stylelib.replays.sweeps import every_policy, halves, in_order, pareto, recommend, sweep
from stylelib.replays.tuning import Dial, Tuner

__all__ = [
    "Dial",
    "Protocol",
    "Replay",
    "Stage",
    "Tuner",
    "every_policy",
    "halves",
    "in_order",
    "observe",
    "pareto",
    "prepare",
    "recommend",
    "replay",
    "sweep",
    "with_hindsight",
]
