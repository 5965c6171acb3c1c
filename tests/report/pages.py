"""Reading a report's page."""

import base64
import html
import re
import shlex


def downloads(page):
    return [base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]*)">Data', page)]


def contents(path="report.html"):
    """All that the page holds but its script, with the downloads decoded."""
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        body = file.read().partition("<main")[2].partition("</main>")[0]
    return html.unescape(body) + "".join(downloads(body))


def commands(path="report.html"):
    """The arguments of each command that the page shows."""
    lines = re.findall(r"(?s)<pre>stylelib (.*?)</pre>", contents(path))
    return [shlex.split(line) for line in lines]


def snippet(path="report.html"):
    return re.search(r'(?s)<pre class="sl-python">(.*?)</pre>', contents(path))[1]
