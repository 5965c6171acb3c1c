"""What the controller adds to a chatbot's turn."""

import time
from statistics import median
from typing import Any

from stylelib import datasets
from stylelib.controller import Controller, default_space


def _milliseconds(controller: Controller) -> float:
    """The median over the exchanges of `sample`."""
    times = []
    for conversation in datasets.conversations("sample"):
        texts = [turn.text for turn in conversation.turns()]
        chat = controller.start()
        for message, reply in zip(texts[::2], texts[1::2], strict=False):
            start = time.perf_counter()
            chat.prompt(message)
            chat.record(reply)
            times.append(time.perf_counter() - start)
    return 1000 * median(times)


def measure() -> list[dict[str, Any]]:
    controller = Controller(default_space(), "hybrid")
    controller.warm_up()
    row = {"baseline": None, "ours": _milliseconds(controller), "unit": "ms", "ratio": None}
    return [{"work": "a controller's turn, at the median", **row, "goal": "under 2 ms"}]
