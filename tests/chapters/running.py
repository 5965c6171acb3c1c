"""A chapter's analysis, run in this process with no data folder."""

import contextlib
import functools
import io
import os
import warnings
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from stylelib.publishing import sources
from stylelib.publishing.chapters import Chapter

CHAPTERS = {path.stem: Chapter.read(path) for path in sources.notebooks(Path(__file__).parents[2])}


def code_cells(name):
    """Each code cell's source, and its tags."""
    cells = [cell for cell in CHAPTERS[name].notebook.cells if cell.cell_type == "code"]
    return [(cell.source, set(cell.metadata.get("tags", []))) for cell in cells]


def is_open(tags):
    return not tags & {"hide-input", "hide-cell", "remove-input"}


def run(name, **parameters):
    """What the open cells define. They must need nothing from a folded one."""
    names = {"__name__": name}
    with (
        mock.patch.dict(os.environ, STYLELIB_DATA=""),
        warnings.catch_warnings(),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for source, tags in code_cells(name):
            if is_open(tags):
                exec(source, names)
            if "parameters" in tags:
                names.update(parameters)
    return SimpleNamespace(**names)


analysis = functools.cache(run)


def near(expected, within=0.001):
    return pytest.approx(expected, abs=within)
