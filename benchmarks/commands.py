"""Wall-clock time of the commands that a reader waits for."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from stylelib.core.storage import book_sources


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "stylelib", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def measure() -> list[dict[str, Any]]:
    chapters = sorted(path.stem for path in (book_sources() / "notebooks").glob("*.ipynb"))
    with tempfile.TemporaryDirectory() as folder:
        book = seconds("book", "--out", Path(folder, "site"))
        each = {name: seconds("run", name, "--out", Path(folder, "run.ipynb")) for name in chapters}
    slowest = max(each, key=each.__getitem__)
    return [
        {"work": work, "baseline": None, "ours": taken, "unit": "s", "ratio": None, "goal": goal}
        for work, taken, goal in (
            ("`stylelib book`, all chapters", book, "under 180 s"),
            (f"`stylelib run`, the slowest chapter (`{slowest}`)", each[slowest], "under 20 s"),
            ("`stylelib --help`", sorted(seconds("--help") for _ in range(5))[2], "under 0.3 s"),
        )
    ]
