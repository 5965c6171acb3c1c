"""What a chapter's outputs carry besides their looks, and how a page is made of them.

A kernel displays what JupyterLab can draw. Under the key `stylelib`, an output's metadata says
what it is: a `note`, a `table` that is kept, a `solution`, a `panel` of a figure, or the
`figure` that closes it.
"""

import copy
import re
from collections.abc import Iterator
from typing import Any

Notebook = Any  # nbformat's NotebookNode, which has no types

_PROMPTS = {"hide-cell": "the solution", "hide-input": "the code", "hide-output": "the output"}


def _ours(output: Any) -> dict[str, Any]:
    return dict(output.get("metadata", {}).get("stylelib", {}))


def _all_outputs(notebook: Notebook) -> Iterator[Any]:
    for cell in notebook.cells:
        yield from cell.get("outputs", [])


def tables(notebook: Notebook) -> list[Any]:
    """The tables that an executed chapter kept, as they are stored."""
    return [_ours(output)["table"] for output in _all_outputs(notebook) if "table" in _ours(output)]


def complaints(notebook: Notebook) -> str:
    """What an executed chapter wrote to standard error, which its page leaves out."""
    return "".join(out.text for out in _all_outputs(notebook) if out.get("name") == "stderr")


def _page_outputs(outputs: list[Any]) -> Iterator[Any]:
    # Imported here, as a run that makes no page needs neither Altair nor pandas.
    from stylelib.charts.theme import VEGA_LITE
    from stylelib.publishing.embed import figure_html

    panels = []
    for output in outputs:
        ours, data = _ours(output), output.get("data", {})
        if "table" in ours:
            del output.metadata["stylelib"]
        if "solution" in ours:  # The site folds the whole cell, so one click opens both.
            data["text/html"] = f'<div class="sl-answer">{ours["solution"]}</div>'
        if "panel" in ours:
            panels.append(data[VEGA_LITE])
            continue
        if "figure" in ours:
            output.data = {"text/html": figure_html(panels, **ours["figure"])}
            panels = []
        elif VEGA_LITE in data:
            alt = data[VEGA_LITE].get("description", "A chart.")
            output.data = {"text/html": figure_html([data[VEGA_LITE]], alt=alt)}
        elif output.get("name") == "stderr" or data.get("text/html") == "":
            continue
        if "text/html" in data:
            # Sphinx resolves links in Markdown, but not those in a table or a caption.
            output.data["text/html"] = re.sub(
                r'(<a href="[\w./-]+)\.(?:ipynb|md)(?=[#"])', r"\1.html", output.data["text/html"]
            )
        yield output


def for_page(executed: Notebook) -> Notebook:
    """A copy for a reader: the answer first, charts as HTML, and folds with their prompts."""
    notebook = copy.deepcopy(executed)
    notebook.metadata.pop("papermill", None)
    # A notebook must work its answer out before it shows it. A page can open with it.
    body = sorted(
        notebook.cells[1:], key=lambda cell: "answer" not in cell.metadata.get("tags", [])
    )
    notebook.cells[1:] = body
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        tags = set(cell.metadata.get("tags", []))
        cell.outputs = list(_page_outputs(cell.outputs))
        notes = [output for output in cell.outputs if "note" in _ours(output)]
        if notes and tags & {"remove-cell", "remove-output"}:
            # A hidden cell must not take a warning, or the notice of recorded rows, with it.
            tags = {"remove-input"} if "remove-cell" in tags else tags - {"remove-output"}
            cell.outputs = notes
        cell.metadata["tags"] = sorted(tags)
        for tag in tags & _PROMPTS.keys():
            cell.metadata["mystnb"] = {
                "code_prompt_show": f"Show {_PROMPTS[tag]}",
                "code_prompt_hide": f"Hide {_PROMPTS[tag]}",
                **cell.metadata.get("mystnb", {}),
            }
    return notebook
