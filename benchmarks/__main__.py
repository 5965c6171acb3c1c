"""Run the benchmarks: `python -m benchmarks [--record] [NAME…]`."""

import argparse
import os
import platform
import sys
from datetime import date
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from stylelib.core import storage
from stylelib.core.errors import DataUnavailableError

NAMES = ("replay", "vectorizer", "patterns", "controller", "commands", "report")
RECORD = Path(__file__).parents[1] / "book" / "results" / "speed.txt"


def figure(value: float | None, unit: str) -> str:
    if value is None:
        return "–"
    return f"{float(f'{value:.3g}'):,.10g} {unit}".strip()


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--record", action="store_true", help="write the book's table of speeds")
    args = parser.parse_args()
    if set(args.names) - set(NAMES) or (args.record and args.names):
        parser.error(f"name some of {', '.join(NAMES)}, or --record them all")

    lines = ["| Work | Baseline | Ours | Ratio | Goal |", "|---|--:|--:|--:|---|"]
    print(*lines, sep="\n")
    for name in args.names or NAMES:
        module = import_module(f"benchmarks.{name}")
        try:
            with threadpool_limits(1):
                rows = module.measure()
        except DataUnavailableError as error:
            if args.record:
                raise
            print(f"Not measured: {name}. {error}", file=sys.stderr)
            continue
        for row in rows:
            cells = [figure(row[key], row["unit"]) for key in ("baseline", "ours")]
            cells = [row["work"], *cells, figure(row["ratio"], ""), row["goal"]]
            lines.append(f"| {' | '.join(map(str, cells))} |")
            print(lines[-1], flush=True)
    if args.record:
        label = (
            f"Recorded by `python -m benchmarks --record` on {date.today()}: "
            f"{os.cpu_count()} cores ({processor()}), {platform.system()}, "
            f"Python {platform.python_version()}."
        )
        storage.write_atomic(RECORD, "\n".join([label, "", *lines, ""]))


if __name__ == "__main__":
    main()
