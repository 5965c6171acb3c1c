"""Markdown as HTML, outside Sphinx: for captions, and for a chapter on a page of its own."""

import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# JupyterLab looks for maths after Markdown is rendered, but never across elements.
_FENCED = {"$": "<span>&#36;</span>", "\\": "<span>&#92;</span>"}
_ADMONITIONS = ("note", "tip", "hint", "important", "warning", "caution", "seealso")


def plain(text: object) -> str:
    """Text that Markdown, MyST, HTML and MathJax will all show as it is, on one line."""
    return "".join(
        _FENCED.get(char, f"&#{ord(char)};") if char in string.punctuation else char
        for char in " ".join(str(text).split())
    )


def listed(items: Iterable[object], *, empty: str = "none") -> str:
    """Items as in a sentence: `a, b and c`."""
    *others, last = [str(item) for item in items] or [empty]
    return f"{', '.join(others)} and {last}" if others else last


def _maths(tex: str, *, block: bool) -> str:
    if block:
        return f'<div class="math notranslate">\\[{escape(tex)}\\]</div>'
    return f'<span class="math notranslate">\\({escape(tex)}\\)</span>'


def _rule(parser: MarkdownIt, name: str, render: Callable[[Token], str]) -> None:
    def rule(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        return render(tokens[index])

    parser.add_render_rule(name, rule)


def _parser(*, html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": html}).use(dollarmath_plugin, double_inline=True)
    _rule(parser, "math_inline", lambda token: _maths(token.content, block=False))
    for name in ("math_inline_double", "math_block", "math_block_label"):
        _rule(parser, name, lambda token: _maths(token.content, block=True))
    return parser


def inline(markdown: str) -> str:
    """A line of Markdown with maths. HTML in it stays text, and it can load no image."""
    for char, fenced in _FENCED.items():
        markdown = markdown.replace(fenced, f"&#{ord(char)};")
    return str(_parser(html=False).disable("image").renderInline(markdown))


def code(source: str) -> str:
    return str(highlight(source, PythonLexer(), HtmlFormatter()))


def folded(summary_html: str, body_html: str) -> str:
    return f'<details class="sl-fold"><summary>{summary_html}</summary>{body_html}</details>'


def _role(token: Token, citations: Mapping[str, tuple[str, str]]) -> str:
    name, content = token.meta["name"], token.content
    if name == "math":
        return _maths(content, block=False)
    if name.startswith("cite"):
        keys = [key.strip() for key in re.sub(r"\{.*?\}", "", content).split(",")]
        works = [citations.get(key, (key, "n.d.")) for key in keys]
        if name.startswith("cite:t"):
            return escape("; ".join(f"{authors} ({year})" for authors, year in works))
        return escape(f"({'; '.join(f'{authors}, {year}' for authors, year in works)})")
    return escape(re.sub(r"\s*<.*>$", "", content).lstrip("~"))


def _fence(token: Token, parser: MarkdownIt) -> str:
    directive = re.match(r"\{([\w-]+)\}\s*(.*)", token.info.strip())
    if not directive:
        is_python = token.info.strip() == "python"
        return code(token.content) if is_python else f"<pre>{escape(token.content)}</pre>"
    name, title = directive.groups()
    options, content = re.findall(r"(?s)\A((?::[\w-]+:[^\n]*\n)*)(.*)", token.content)[0]
    if name == "math":
        return _maths(content, block=True)
    if name in _ADMONITIONS:
        title, content = name.capitalize(), f"{title}\n{content}"
    if name == "dropdown" or "dropdown" in options:
        return folded(inline(title), parser.render(content))
    if name in (*_ADMONITIONS, "admonition"):
        return f'<div class="sl-note"><b>{inline(title)}</b>{parser.render(content)}</div>'
    return str(parser.render(content))


def myst(citations: Mapping[str, tuple[str, str]]) -> Callable[[str], str]:
    """A renderer for the MyST that chapters use. `citations` gives a key's authors and year."""
    parser = _parser(html=True).enable("table")
    for plugin in (
        colon_fence_plugin,
        deflist_plugin,
        footnote_plugin,
        myst_block_plugin,
        myst_role_plugin,
    ):
        parser.use(plugin)
    _rule(parser, "myst_role", lambda token: _role(token, citations))
    _rule(parser, "myst_target", lambda token: f'<span id="{escape(token.content)}"></span>')
    _rule(parser, "fence", lambda token: _fence(token, parser))
    _rule(parser, "colon_fence", lambda token: _fence(token, parser))
    _rule(parser, "table_open", lambda _: '<div class="sl-table sl-scroll"><table class="sl-text">')
    _rule(parser, "table_close", lambda _: "</table></div>")
    return parser.render
