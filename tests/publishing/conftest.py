"""Small notebooks and books to execute, and a browser that notes whatever goes wrong."""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parents[2]
PARAMETERS = """\
kappa: float = 0.25  # The longest step
code: str = "abc"  # A label
flag: bool = True  # Whether to
window: int = 1  # Turns averaged"""
BEGIN = """\
import altair as alt
import pandas as pd
from stylelib.core import errors
from stylelib.core import provenance
from stylelib.publishing import page
page.parameters(kappa=kappa, code=code, flag=flag, window=window, allowed={"window": (1, 20)})"""


@pytest.fixture(scope="session")
def write_chapter():
    """Write a notebook. A cell is code, or (code, tag)."""

    def write(
        path,
        *cells,
        prose="# A trial",
        opening=((PARAMETERS, "parameters"), (BEGIN, "remove-cell")),
    ):
        cells = [*opening, *cells]
        pairs = [(cell,) if isinstance(cell, str) else cell for cell in cells]
        code = [new_code_cell(source, metadata={"tags": tags}) for source, *tags in pairs]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = new_notebook(cells=[new_markdown_cell(prose), *code])
        notebook.metadata.kernelspec = kernel
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        return path

    return write


@pytest.fixture
def small_book(tmp_path, monkeypatch):
    """The current folder, made a book with our configuration and one chapter still to write."""
    root = tmp_path / "my {book}"
    (root / "book").mkdir(parents=True)
    shutil.copy(ROOT / "_config.yml", root)
    (root / "_toc.yml").write_text(
        "format: jb-book\nroot: book/index\nchapters:\n- file: notebooks/one\n"
    )
    (root / "book" / "index.md").write_text("# Home\n")
    (root / "book" / "references.bib").write_text("")
    monkeypatch.chdir(root)
    return root


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(browser):
    """A page that fails its test on a console error, a missing file or an outside request."""
    page = browser.new_page(viewport={"width": 1300, "height": 900}, has_touch=True)
    page.set_default_timeout(90_000)
    faults = []
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: url.startswith("http"), refuse)
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def settled(tab):
    """Unfold everything, and wait until each chart is drawn to fit and all maths is typeset."""

    def wait():
        tab.evaluate("document.querySelectorAll('main details').forEach(d => d.open = true)")
        tab.wait_for_function(
            """() => [...document.querySelectorAll('.sl-chart')].every(chart =>
                   chart.classList.contains('sl-drawn') && !chart.style.minHeight)
               && [...document.querySelectorAll('main .math')].every(maths =>
                   maths.querySelector('mjx-container svg'))"""
        )

    return wait
