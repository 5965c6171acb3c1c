"""Waiting for a server: in a way that Ctrl-C can end, and for as long as the server asks."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from stylelib.llm.base import Result


def in_background(call: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Make a call in a daemon thread. On Ctrl-C, Python would wait for a pool's threads."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(call(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def retry_after(headers: Any) -> float | None:
    """The seconds that a server asks us to wait: in milliseconds, in seconds or as a date."""
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            return max(0.0, float(headers.get(name)) * scale)
        except (TypeError, ValueError):
            continue
    date = parsedate_tz(headers.get("retry-after", ""))
    return max(0.0, mktime_tz(date) - time.time()) if date else None
