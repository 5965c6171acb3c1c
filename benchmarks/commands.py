"""Wall-clock time of the commands that a reader waits for."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def seconds(*arguments: object, **environment: str) -> float:
    """How long a new Python takes with these arguments."""
    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def stylelib(*arguments: object, **environment: str) -> float:
    return seconds("-m", "stylelib", *arguments, **environment)


def row(work: str, ours: float, goal: str, baseline: float | None = None) -> dict[str, Any]:
    figures = {"baseline": baseline, "ours": ours, "ratio": baseline and ours / baseline}
    return {"work": work, "unit": "s", "goal": goal} | figures


def measure() -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run.ipynb")
        # They take turns, so that a slow spell of the machine cannot fall on the baseline alone.
        rounds = [
            (
                stylelib("replay", "duo", PYTHONDONTWRITEBYTECODE="1"),
                stylelib("replay", "duo", PYTHONDONTWRITEBYTECODE=""),
                seconds("-c", "import numpy, pandas"),
                stylelib("run", "frontier", "-p", "dataset", "duo", "--out", out),
                stylelib("--help"),
            )
            for _ in range(7)
        ]
        unwritten, replayed, imports, chapter, helped = map(min, zip(*rounds, strict=True))
        book = stylelib("book", "--out", Path(folder, "site"))
    beside = "beside importing NumPy and pandas"
    return [
        row(
            "`stylelib replay duo` where Python writes no bytecode",
            unwritten,
            "no slower",
            replayed,
        ),
        row(f"`stylelib replay duo`, {beside}", replayed, "at most 2 times", imports),
        row(f"`stylelib run frontier` on DUO, {beside}", chapter, "at most 8 times", imports),
        row("`stylelib book`, all chapters", book, "under 120 s"),
        row("`stylelib --help`", helped, "under 0.3 s"),
    ]
