"""Measure and bound how far a chatbot adapts its style to its user.

The names in `__all__` are the public interface. Each is imported on first use, so that the command
line starts at once.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # So that editors and type checkers see through the lazy imports.
    from stylelib import chance as chance
    from stylelib import charts as charts
    from stylelib import datasets as datasets
    from stylelib import metrics as metrics
    from stylelib import policies as policies
    from stylelib import replays as replays
    from stylelib import stats as stats
    from stylelib import vectorizers as vectorizers
    from stylelib.controller import Controller as Controller
    from stylelib.core.dialogue import FEATURES as FEATURES
    from stylelib.core.dialogue import Dialogues as Dialogues
    from stylelib.core.errors import StylelibError as StylelibError
    from stylelib.core.errors import StylelibWarning as StylelibWarning
    from stylelib.core.space import StyleSpace as StyleSpace
    from stylelib.datasets import load as load
    from stylelib.logs import read_logs as read_logs
    from stylelib.policies import Policy as Policy
    from stylelib.profiles import StyleAdaptationEngine as StyleAdaptationEngine
    from stylelib.replays.protocol import Protocol as Protocol
    from stylelib.replays.results import Replay as Replay
    from stylelib.replays.results import observe as observe
    from stylelib.replays.results import replay as replay
    from stylelib.replays.stage import prepare as prepare
    from stylelib.replays.sweeps import recommend as recommend
    from stylelib.replays.sweeps import sweep as sweep

__version__ = "0.1.0"

_NAMES = {
    "controller": ["Controller"],
    "core.dialogue": ["Dialogues", "FEATURES"],
    "core.errors": ["StylelibError", "StylelibWarning"],
    "core.space": ["StyleSpace"],
    "datasets": ["load"],
    "logs": ["read_logs"],
    "policies": ["Policy"],
    "profiles": ["StyleAdaptationEngine"],
    "replays": ["Protocol", "Replay", "observe", "prepare", "recommend", "replay", "sweep"],
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}
_MODULES = (
    "chance",
    "charts",
    "datasets",
    "metrics",
    "policies",
    "replays",
    "stats",
    "vectorizers",
)

__all__ = [*sorted(_HOMES), *_MODULES]
if not find_spec("altair"):  # `import *` must work without the extra that charts need.
    __all__.remove("charts")


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"stylelib.{name}")
    if name in _HOMES:
        return getattr(import_module(f"stylelib.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'stylelib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
