"""Batched replay and sweeps, beside a NumPy loop over turns."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import stylelib as sl
from stylelib.core.geometry import Array
from stylelib.metrics import COSINES
from stylelib.replays.stage import prepare

CORPORA = ("daily_dialog", "empathetic_dialogues")
KAPPA, ALPHA = 0.25, 0.5


def cosine(a: Array, b: Array) -> float:
    return float(np.dot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b)))


def hybrid_by_turn(sessions: list[Array], persona: Array) -> Array:
    """The baseline: Hybrid a turn at a time, to the three cosines of each session."""
    means = []
    for session in sessions:
        last, scores = persona, []
        for user in session:
            step = (1 - ALPHA) * last + ALPHA * user - last
            length = np.linalg.norm(step)
            style = last + (step if length <= KAPPA else step * (KAPPA / length))
            scores.append((cosine(style, user), cosine(style, last), cosine(style, persona)))
            last = style
        means.append(np.mean(scores, axis=0))
    return np.array(means)


def seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure() -> list[dict[str, Any]]:
    corpora = [sl.load(name) for name in CORPORA]
    turns, loops = 0, []
    for data in corpora:
        stage = prepare(data)
        sessions = np.split(stage.users[np.argsort(stage.rows)], np.cumsum(stage.lengths)[:-1])
        loop = partial(
            hybrid_by_turn, [np.ascontiguousarray(s) for s in sessions], stage.space.home
        )
        ours = sl.replay(data, "hybrid", metrics=COSINES).sessions[list(COSINES)]
        np.testing.assert_allclose(ours, loop(), atol=1e-9)
        turns += len(stage.rows)
        loops.append(loop)

    def replayed(sources: Any, policies: Any) -> float:
        return seconds(
            lambda: [sl.replay(s, policies, metrics=COSINES).sessions for s in sources], 3
        )

    def sweep(kappas: int) -> object:
        settings = sl.policies.grid(
            "hybrid", kappa=np.linspace(0.05, 2, kappas), alpha=np.linspace(0.1, 1, 10)
        )
        return [sl.sweep(data, settings, metrics=COSINES) for data in corpora]

    def rate(work: str, policies: int, taken: float, goal: str) -> dict[str, Any]:
        baseline, ours = turns / looped, policies * turns / taken
        row = {"baseline": baseline, "ours": ours, "unit": "turns/s", "ratio": ours / baseline}
        return {"work": work, **row, "goal": goal}

    few, many = peak_megabytes(lambda: sweep(1)), peak_megabytes(lambda: sweep(100))
    goal, prepared = "at least 50 times", [sl.prepare(data) for data in corpora]
    # They take turns, so that a slow spell of the machine cannot fall on one side alone.
    rounds = [
        (
            sum(seconds(loop, 1) for loop in loops),
            replayed(corpora, None),
            replayed(corpora, "hybrid"),
            replayed(prepared, "hybrid"),
        )
        for _ in range(7)
    ]
    looped, eight, alone, alone_prepared = map(min, zip(*rounds, strict=True))
    return [
        rate("replay, the paper's eight policies", 8, eight, goal),
        rate("replay, Hybrid alone", 1, alone, goal),
        rate("replay, Hybrid alone, after `prepare`", 1, alone_prepared, goal),
        rate("sweep of 1,000 settings", 1000, seconds(lambda: sweep(100), 3), "at least 100 times"),
        {
            "work": "peak memory of that sweep, beside one of 10 settings",
            "baseline": few,
            "ours": many,
            "unit": "MB",
            "ratio": many / few,
            "goal": "flat",
        },
    ]
