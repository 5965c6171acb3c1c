"""Replay: policies run over logged turns. These are the parts from which to build an analysis."""

from stylelib.replays.hindsight import with_hindsight
from stylelib.replays.protocol import Protocol as Protocol
from stylelib.replays.results import Replay as Replay
from stylelib.replays.results import observe as observe
from stylelib.replays.results import replay as replay
from stylelib.replays.stage import Stage
from stylelib.replays.stage import prepare as prepare
from stylelib.replays.sweeps import every_policy, halves, pareto
from stylelib.replays.sweeps import recommend as recommend
from stylelib.replays.sweeps import sweep as sweep
from stylelib.replays.tuning import Dial, Tuner

__all__ = ["Dial", "Stage", "Tuner", "every_policy", "halves", "pareto", "with_hindsight"]
