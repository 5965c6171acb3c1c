"""`stylelib record`: write the recorded tables again."""

import argparse
import pkgutil
import sys
from importlib import import_module

from stylelib.core.errors import StylelibError
from stylelib.core.storage import book_sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "chapters",
        nargs="*",
        metavar="CHAPTER",
        help="the chapters whose stand-ins to write; with none, every chapter's are written and "
        "those that no chapter uses are removed",
    )
    parser.add_argument(
        "--experiment", metavar="NAME", help="run this experiment with its model, and record it"
    )


def _rerun_experiment(name: str) -> None:
    from stylelib import analyses
    from stylelib.analyses import records

    # An experiment registers itself when its module is imported.
    for module in pkgutil.walk_packages(analyses.__path__, "stylelib.analyses."):
        import_module(module.name)
    records.rerun_experiment(name)


def _write_stand_ins(names: list[str]) -> None:
    from stylelib.analyses import records
    from stylelib.publishing import sources
    from stylelib.publishing.chapters import Chapter, execute_all
    from stylelib.publishing.outputs import served

    paths = list(map(sources.find_notebook, names)) or sources.notebooks(book_sources())
    used = set()
    for chapter, executed in execute_all(list(map(Chapter.read, paths)), {}, records="write"):
        for record in served(executed):
            used.add(record["name"])
            if record["kind"] == "written":
                print(f"{chapter.name}: wrote {record['name']}")
    if not used:
        print("Nothing needed a record.", file=sys.stderr)
    for path in [] if names else sorted(records.folder().glob("*.json")):
        if path.stem not in used and records.Record.load(path).kind == "stand-in":
            path.unlink()
            print(f"removed {path.stem}")


def run(args: argparse.Namespace) -> None:
    if not (book_sources() / "pyproject.toml").is_file():
        raise StylelibError(
            "Records are part of stylelib's sources, and an installed package is never written "
            "into. Run this in a clone, installed with `pip install -e`."
        )
    if args.experiment and args.chapters:
        raise StylelibError("Name chapters or an experiment, not both.")
    if args.experiment:
        _rerun_experiment(args.experiment)
    else:
        _write_stand_ins(args.chapters)
