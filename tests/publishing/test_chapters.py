"""The chapters' pattern: the analysis is on the page, and a student can take it and change it."""

import ast
import re
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import stylelib as sl
from stylelib.analyses import records
from stylelib.analyses.source import listing
from stylelib.publishing import outputs
from stylelib.publishing.chapters import Chapter, execute
from tests.llm.servers import Server

ROOT = Path(__file__).parents[2]
PUBLIC = re.findall(r"% api: (\S+)", (ROOT / "book/reference/api.md").read_text("utf-8"))
PUBLIC += [f"stylelib.{name}" for name in sl.__all__]
AGGREGATES = "agg corr count groupby idxmax idxmin max mean median min nunique std sum".split()
LONGEST_FUNCTION = 32


@pytest.fixture(params=sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def chapter(request):
    return Chapter.read(request.param)


def code(chapter, *, tag=None):
    cells = [cell for cell in chapter.notebook.cells if cell.cell_type == "code"]
    return [cell for cell in cells if tag is None or tag in tags(cell)]


def tags(cell):
    return set(cell.metadata.get("tags", []))


def nodes(source, kind):
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, kind)]


def functions(cell):
    """What a cell imports from `analyses`."""
    lines = [line for line in nodes(cell.source, ast.ImportFrom) if ".analyses." in line.module]
    return [getattr(import_module(line.module), a.name) for line in lines for a in line.names]


def test_half_of_the_code_can_be_seen_and_only_the_analysis_is_open(chapter):
    seen = total = 0
    for cell in code(chapter):
        is_open = not tags(cell) & {"hide-input", "hide-cell", "remove-input"}
        collapsed = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        assert collapsed != (is_open or "source" in tags(cell))
        assert not collapsed or cell.source.startswith("# "), "a collapsed cell shows one line"
        if "solution" not in tags(cell):
            lines = len(list(filter(str.strip, cell.source.splitlines())))
            total += lines
            seen += lines * tags(cell).isdisjoint({"remove-input", "remove-cell"})
    for cell in code(chapter, tag="source"):
        lines = len(list(filter(str.strip, listing(functions(cell)).code.splitlines())))
        seen, total = seen + lines, total + lines
    assert seen >= total / 2


def test_no_calculation_hides_in_a_cell_of_wording(chapter):
    worded = [cell for cell in code(chapter, tag="remove-input") if "page.say(" in cell.source]
    assert worded
    for cell in worded:
        called = {
            getattr(c.func, "attr", getattr(c.func, "id", "")) for c in nodes(cell.source, ast.Call)
        }
        assert not called & set(AGGREGATES), cell.source
        assert not nodes(cell.source, ast.Sub | ast.Mult | ast.Div | ast.Pow), cell.source
        assert not re.search(r"sl\.(?!charts)", cell.source)


def test_every_recorded_function_that_a_chapter_calls_is_shown(chapter):
    for cell in code(chapter):
        recorded = [one for one in functions(cell) if hasattr(one, "__wrapped__")]
        assert not recorded or "page.source(" in cell.source


def test_what_is_shown_is_short_and_in_public_names(chapter):
    for cell in code(chapter, tag="source"):
        source = listing(functions(cell)).code
        for function in nodes(source, ast.FunctionDef):
            assert function.end_lineno - function.lineno < LONGEST_FUNCTION, function.name
        for line in nodes(source, ast.ImportFrom):
            for name in (alias.name for alias in line.names):
                if line.module.startswith("stylelib") and name not in records.EXPERIMENTS:
                    assert line.module in PUBLIC
                    assert name in import_module(line.module).__all__
                else:
                    assert line.module.partition(".")[0] in (
                        *sys.stdlib_module_names,
                        "scipy",
                        "statsmodels",
                        "stylelib",
                    )
        for path in re.findall(r"\bsl\.([\w.]+)", source):
            first, *rest = path.split(".")
            assert first in sl.__all__
            assert not rest or rest[0] in getattr(
                getattr(sl, first), "__all__", dir(getattr(sl, first))
            )
        assert not re.search(r"\._(?!asdict)[a-z]", source)


def test_a_pasted_function_shares_no_name_with_the_rest_of_its_chapter(chapter):
    def defined(source):
        found = {}
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                found[node.name] = ast.dump(node)
            elif isinstance(node, ast.Assign | ast.For):
                for target in getattr(node, "targets", None) or [node.target]:
                    stored = [
                        n
                        for n in ast.walk(target)
                        if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
                    ]
                    found |= dict.fromkeys((name.id for name in stored), ast.dump(node))
        return found

    pasted = [defined(listing(functions(cell)).code) for cell in code(chapter, tag="source")]
    for own in pasted:
        for other in [*pasted, *(defined(cell.source) for cell in code(chapter))]:
            assert [name for name in own.keys() & other.keys() if own[name] != other[name]] == []


@pytest.mark.data
def test_each_function_pasted_into_a_fresh_namespace_gives_the_pages_tables(chapter, site):
    if not code(chapter, tag="source"):
        assert chapter.name == "policies", "which has all of its analysis in its cells"
        return
    page = (site / "notebooks" / f"{chapter.name}.html").read_text("utf-8")
    blocks = [block.text.strip() for block in BeautifulSoup(page, "html.parser").find_all("pre")]
    for cell in code(chapter, tag="source"):
        (shown,) = (block for block in blocks if f"def {functions(cell)[0].__name__}(" in block)
        # Those that run a model are tested below, on a small scale.
        names = [f.__name__ for f in functions(cell) if f.__name__ not in records.EXPERIMENTS]
        cell.source += f"\n_fresh = {{}}\nexec({shown!r}, _fresh)"
        cell.source += "".join(f"\n{name} = _fresh[{name!r}]" for name in names)
    pasted = Chapter(chapter.path, outputs.for_page(ran := execute(chapter, {})))
    html = [out.get("data", {}).get("text/html", "") for c in code(pasted) for out in c.outputs]
    results = [one for one in html if re.search(r"sl-(table|chart)", one)]
    assert results
    assert [one[:200] for one in results if one.strip() not in page] == []
    assert not outputs.complaints(ran)


@pytest.mark.data
@pytest.mark.model
def test_each_pasted_experiment_runs_its_model_as_the_librarys_does(monkeypatch):
    with Server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        for path, arguments in {
            "open_models.experiment.open_models": (["openai:parrot"], 3, 2, 2),
            "help_desk.answers.help_desk": ("openai:parrot", 1),
            "profiles.model_profiles": ("openai:parrot",),
            "sensitivity.validity.embedding_validity": (sl.vectorizers.MINILM, "sample", 3),
        }.items():
            module, name = f"stylelib.analyses.{path}".rsplit(".", 1)
            ours, fresh = getattr(import_module(module), name), {}
            exec(listing([ours]).code, fresh)
            pasted = fresh[name](*arguments)
            pd.testing.assert_frame_equal(pasted, ours(*arguments, live=True))
            assert len(pasted) and not pasted.attrs
