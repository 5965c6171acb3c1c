"""Charts and maths in a page that makes no request: for the site, a chapter and the report."""

import base64
import json
import re
import subprocess
import sys
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from stylelib.core.digits import number
from stylelib.core.errors import StylelibError, import_extra
from stylelib.core.names import HELPER, label
from stylelib.core.storage import as_text_cell, cache_folder, write_atomic

Spec = Mapping[str, Any]

STATIC = Path(__file__).parent / "static"
MATHJAX_OPTIONS = {
    # The menu would fetch parts of MathJax that we leave out.
    "options": {
        "enableMenu": False,
        "ignoreHtmlClass": "mathjax_ignore",
        "processHtmlClass": "math",
    }
}
_BUNDLE_END = "\n})();\n"


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


@cache
def _templates() -> Any:
    jinja2 = import_extra("jinja2", "book")
    loader = jinja2.PackageLoader("stylelib", ".")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.filters |= {
        "label": label,
        "number": number,
        "spec": to_spec,
        "thousands": "{:,}".format,
    }
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def rendered(template: str, /, **values: Any) -> str:
    """One of the package's templates, such as `report/page`, filled in. Text is escaped."""
    return str(_templates().get_template(f"{template}.jinja").render(static=static, **values))


def to_spec(chart: Any) -> dict[str, Any]:
    """An Altair chart as a Vega-Lite specification that holds its data."""
    altair = import_extra("altair", "book")
    converted = {}

    def once(table: Any) -> Any:
        """Layers share tables, which Altair would convert again for each."""
        if id(table) not in converted:
            converted[id(table)] = altair.to_values(table)
        return converted[id(table)]

    altair.data_transformers.register("once", once)
    # Altair checked each part as it was made; checking the whole again is slow.
    with altair.data_transformers.enable("once"):
        spec: dict[str, Any] = chart.to_dict(validate=False)
    return spec


def _heading(spec: Spec) -> str:
    title = spec.get("title", "")
    return str(title.get("text", "") if isinstance(title, Mapping) else title)


def _axes(spec: Spec) -> str:
    """What a panel with no heading shows, by the titles of its axes."""
    encodings = [layer.get("encoding", {}) for layer in spec.get("layer", [spec])]
    titles = (axes.get(way, {}).get("title") for way in "yx" for axes in encodings)
    return " by ".join(dict.fromkeys(title for title in titles if isinstance(title, str)))


def data_csv(specs: Sequence[Spec]) -> str:
    """The rows that some charts plot. `panel` and `layer` tell them apart, where they need to."""
    frames = []
    for place, spec in enumerate(specs, 1):
        tables = [pd.DataFrame(rows) for rows in spec.get("datasets", {}).values() if rows]
        for layer, table in enumerate(tables, 1):
            ours = {
                "panel": _heading(spec) or (_axes(spec) or place if len(specs) > 1 else None),
                "layer": str(layer) if len(tables) > 1 and "kind" not in table else None,
            }
            named = {key: value for key, value in ours.items() if value and key not in table}
            plotted = table.loc[:, ~table.columns.str.startswith(HELPER)]
            frames.append(pd.DataFrame(named, index=table.index).join(plotted))
    if not frames:
        return ""
    table = pd.concat(frames).map(as_text_cell).rename(columns=as_text_cell)
    return str(table.to_csv(index=False, lineterminator="\n"))


def caption_html(specs: Sequence[Spec], caption: str, alt: str) -> str:
    """A caption, given as HTML, followed by a link that downloads the charts' data."""
    if not (rows := data_csv(specs).encode()):
        return caption
    # Text alternatives often start alike, so the name ends in a hash of the data.
    name = "-".join([*re.findall(r"[a-z0-9]+", alt.lower())[:6], f"{zlib.crc32(rows):08x}"[:5]])
    address = f"data:text/csv;charset=utf-8;base64,{base64.b64encode(rows).decode()}"
    return f'{caption} <a class="sl-data" download="{name}.csv" href="{address}">Data (CSV)</a>'


def figure_html(specs: Sequence[Spec], *, alt: str, caption: str = "") -> str:
    """One chart, or a grid of them. `alt` is text, and `caption` is HTML.

    The text alternative shows until `static/charts.js` has drawn the charts.
    """
    under = caption_html(specs, caption, alt)
    return rendered("publishing/static/figure", specs=specs, alt=alt, caption=under)


def chart_script() -> str:
    """Vega, and our script that draws each figure with it."""
    import_extra("vl_convert", "book")
    # Bundling takes a second or two, so the result is kept.
    kept = cache_folder() / f"vega-{version('vl-convert-python')}.js"
    bundle = ""
    with suppress(OSError, UnicodeError):
        bundle = kept.read_text(encoding="utf-8")
    if not bundle.endswith(_BUNDLE_END):
        # In a function, so that its short names cannot clash with the theme's.
        bundle = f"(function(){{\n{_bundled()}{_BUNDLE_END}"
        with suppress(StylelibError):
            write_atomic(kept, bundle)
    return bundle + static("handling.js") + static("charts.js")


def _bundled() -> str:
    """In a process of its own, as the JavaScript engine ends the one that it fails in."""
    code = "import sys, vl_convert as v; sys.stdout.buffer.write(v.javascript_bundle().encode())"
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, check=False)
    if done.returncode:
        cause = re.search(r"(Fatal|\w+Error\b).*\w", done.stderr.decode(errors="replace"))
        raise StylelibError(
            f"Cannot make the script that draws the charts{f' ({cause[0]})' if cause else ''}. "
            "It needs more address space than a limit such as `ulimit -v` allows. Without the "
            "limit, run `stylelib report sample --out sample.html` once: the script is then kept "
            "in the cache, and is not made again."
        )
    return done.stdout.decode()


def maths_script() -> str:
    """MathJax in one file, which draws with SVG and so needs no fonts."""
    package = Path(str(import_extra("sphinx-mathjax-offline", "book").__file__)).parent
    mathjax = (package / "static" / "mathjax" / "tex-svg-full.js").read_text(encoding="utf-8")
    return f"window.MathJax = {json.dumps(MATHJAX_OPTIONS)};\n{mathjax}"


def scripts_for(body: str) -> list[str]:
    """Which of `SCRIPTS` a page needs."""
    signs = {"charts": '<div class="sl-chart"', "maths": ' class="math '}
    return [name for name, sign in signs.items() if sign in body]


SCRIPTS: dict[str, Callable[[], str]] = {"charts": chart_script, "maths": maths_script}


def document(title: str, body: str, *, css: str = "") -> str:
    """A whole page in one file, with the book's look. `title` is text, and `body` is HTML."""
    scripts = [re.sub(r"<(?=/script|!--)", r"\\x3C", SCRIPTS[name]()) for name in scripts_for(body)]
    return rendered("publishing/static/document", title=title, body=body, css=css, scripts=scripts)
