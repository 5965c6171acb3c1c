"""Where modules and names have moved to, so that their old paths keep working."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_CORE = ("dialogue", "errors", "geometry", "names", "pretrained", "provenance", "space", "storage")
_ONE_CHAPTER = ("equivalence", "pairs", "profiles", "prompts", "verdicts")

# From the old path to the new, both under `stylelib`.
MODULES = {
    **{name: f"core.{name}" for name in _CORE},
    **{name: f"replays.{name}" for name in ("hindsight", "protocol", "stage")},
    **{f"charts.{name}": f"analyses.charts.{name}" for name in _ONE_CHAPTER},
    "frontier": "replays.sweeps",
    "embeddings": "vectorizers.embeddings",
    "records": "analyses.records",
    "analyses.tuning": "replays.tuning",
    "analyses.sensitivity.ranks": "stats.ranks",
}
NAMES = {
    "analyses.beyond.around": "analyses.beyond.axes_near",
    "analyses.profiles.forming": "analyses.profiles.profile_history",
    "analyses.sensitivity.choices.telling": "analyses.sensitivity.choices.tests_of_order",
}


def old_names(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that has lost some of `NAMES`."""

    def find(name: str) -> Any:
        if new := NAMES.get(f"{module}.{name}".removeprefix("stylelib.")):
            home, _, name = new.rpartition(".")
            return getattr(import_module(f"stylelib.{home}"), name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _OldModules:
    """An importer that answers an old path with the very module that is at the new one."""

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        return ModuleSpec(name, self) if package == "stylelib" and path in MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        new = MODULES[module.__name__.removeprefix("stylelib.")]
        sys.modules[module.__name__] = import_module(f"stylelib.{new}")


sys.meta_path.append(_OldModules())
