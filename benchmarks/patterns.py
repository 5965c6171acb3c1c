"""Whether any of the library's patterns takes more than linear time on a run of one mark.

Each pattern searches each run, bare and between words, at two sizes. Linear time grows as the size
does, and quadratic time as its square.
"""

import pkgutil
import re
import string
import time
from collections.abc import Callable, Iterator
from importlib import import_module

import stylelib
from stylelib import vectorizers

SMALL, LARGE = 2_000, 16_000
MARKS = [*string.punctuation, " ", "\n", *(f"{mark} " for mark in string.punctuation)]
FRAMES = ("{}x", "ok {} see shop.com")
# Below this, the clock's noise would swamp a ratio, and no square could hide.
NEGLIGIBLE_SECONDS = 0.004


def _within(value: object) -> Iterator[re.Pattern]:
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _within(each)


def searches() -> dict[str, Callable[[str], object]]:
    """Every compiled pattern that a module holds, and the calls that read a whole message."""
    found: dict[str, Callable[[str], object]] = {
        "the default vectorizer": lambda text: vectorizers.get().measure([text]),
        "is_upset": vectorizers.is_upset,
        "is_breezy": vectorizers.is_breezy,
    }
    for module in pkgutil.walk_packages(stylelib.__path__, "stylelib."):
        if not module.name.endswith(("__main__", "generating")):  # A program, and one needs torch
            for name, value in vars(import_module(module.name)).items():
                for place, pattern in enumerate(_within(value)):
                    kind = type(pattern.pattern)
                    found[f"{module.name}.{name}[{place}]"] = (
                        pattern.findall
                        if kind is str
                        else lambda t, p=pattern: p.findall(t.encode())
                    )
    return found


def seconds(search: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    search(text)
    return time.process_time() - start


def growths() -> Iterator[tuple[float, float, str]]:
    """For each search that takes any time, its seconds at both sizes, and what it was given."""
    for name, search in searches().items():
        search("Warm-up: models load once, ready 9.30, every day.")
        for mark in MARKS:
            for frame in FRAMES:
                small, large = (frame.format(mark * size) for size in (SMALL, LARGE))
                if seconds(search, large) > NEGLIGIBLE_SECONDS:
                    times = (
                        min(seconds(search, text) for _ in range(3)) for text in (small, large)
                    )
                    yield *times, f"{name} on {mark!r}"


def measure() -> list[dict[str, object]]:
    small, large, _ = max(growths(), key=lambda times: times[1] / times[0])
    return [
        {
            "work": f"the worst pattern on a run of {LARGE:,} marks, beside one of {SMALL:,}",
            "baseline": small * 1000,
            "ours": large * 1000,
            "unit": "ms",
            "ratio": large / small,
            "goal": "under 20: linear is 8, and quadratic 64",
        }
    ]


if __name__ == "__main__":
    for small, large, what in sorted(growths(), key=lambda times: -times[1] / times[0])[:20]:
        print(f"{large / small:5.1f} {large:7.3f} s  {what}")
