"""Telling a page or a notebook that we wrote from one that holds somebody's work."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from stylelib.core.errors import StylelibError
from stylelib.core.storage import hash_of, trying

# In the metadata of a run, so that a later edit to its cells shows.
SOURCES = "stylelib_sources"
_OUR_PAGE = re.compile(
    rb'(?s)<!doctype html>\n<html lang="en-GB">.*?\n<main class="mathjax_ignore">'
)


def sources_hash(notebook: Any) -> str:
    return hash_of(["".join(cell["source"]) for cell in notebook["cells"]])


def require_ours(path: Path) -> None:
    """Refuse to write over a page or a notebook that holds anyone's work but ours."""
    with trying(f"read {path}"):
        content = path.read_bytes() if path.is_file() else b""
    if content and not (_is_our_run(content) or _OUR_PAGE.match(content)):
        raise StylelibError(
            f"{path} exists, and is not as stylelib wrote it. Give --out another name, or move it."
        )


def _is_our_run(content: bytes) -> bool:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        notebook = json.loads(content)
        about, sources = notebook["metadata"], sources_hash(notebook)
        # Plain papermill notes where it wrote, and we give it no path.
        return about["papermill"]["output_path"] is None and about.get(SOURCES, sources) == sources
    return False
