"""Direct labels that keep clear of each other and of the marks."""

import zlib

import numpy as np
import pandas as pd

from stylelib.charts.theme import GREY, HEIGHT, Chart, alt
from stylelib.core.geometry import Array

Span = tuple[float, float]

# Labels are placed for a phone's plot, in pixels. A wider plot only spreads them out.
_WIDTH = 270
_LETTER, _LINE = 6.6, 14
_ANGLES = np.radians(np.arange(0, 360, 22.5))
_OFFSETS = np.array(
    [(r * np.cos(a), r * np.sin(a)) for r in (15, 24, 36, 52, 72, 96) for a in _ANGLES]
)


def place(anchors: Array, texts: list[str], marks: Array, height: int = HEIGHT) -> Array:
    """For each anchor, in pixels, where its text starts or ends, and 1 if it ends there."""
    boxes = np.empty((0, 4))
    leaders = np.empty((0, 2))
    placed = np.empty((len(anchors), 3))
    crowding = (np.linalg.norm(anchors[:, None] - anchors, axis=2) < 40).sum(axis=1)
    for row in np.argsort(-crowding, kind="stable"):
        parts = texts[row].split("\n")
        width, half = _LETTER * max(map(len, parts)) + 4, _LINE * len(parts) / 2
        spots = np.tile(anchors[row] + _OFFSETS, (2, 1))
        ends = np.repeat([0, 1], len(_OFFSETS))
        left = spots[:, 0] - ends * width
        tried = np.column_stack([left, spots[:, 1] - half, left + width, spots[:, 1] + half])
        lines = anchors[row] + np.linspace(0.2, 1, 8)[:, None, None] * (spots - anchors[row])
        others = anchors[np.linalg.norm(anchors - anchors[row], axis=1) > 8]
        cost = (
            np.linalg.norm(spots - anchors[row], axis=1)
            + 25 * ((spots[:, 0] < anchors[row, 0] - 1) != ends)
            # A level or upright leader would be taken for an interval.
            + 15 * (np.abs(spots - anchors[row]).min(axis=1) < 1)
            + 2000 * ((tried[:, :2] < 0) | (tried[:, 2:] > (_WIDTH, height))).any(axis=1)
            + 1000 * _overlaps(tried, boxes).sum(axis=1)
            + 300 * _overlaps(tried, _around(anchors, 7)).sum(axis=1)
            + 12 * _overlaps(tried, _around(np.vstack([marks, leaders]), 2)).sum(axis=1).clip(max=8)
            # A leader that crosses a curve, a leader or a dot seems to name the wrong thing.
            + 10 * _touching(lines[2:], marks)
            + 40 * _touching(lines[2:], leaders)
            + 80 * _touching(lines, others, 6)
            + 40 * sum(_overlaps(_around(along, 1), boxes).sum(axis=1) for along in lines)
        )
        best = cost.argmin()
        boxes, leaders = np.vstack([boxes, tried[best]]), np.vstack([leaders, lines[:, best]])
        placed[row] = (*spots[best], ends[best])
    return placed


def _merged(anchors: Array, texts: list[str], pixels: Array) -> tuple[Array, list[str]]:
    """Points that lie on top of each other share one label, with a line for each."""
    groups: dict[int, list[str]] = {}
    for row, text in enumerate(texts):
        near = (at for at in groups if np.linalg.norm((anchors[at] - anchors[row]) * pixels) < 2.5)
        groups.setdefault(next(near, row), []).append(text)
    return anchors[list(groups)], ["\n".join(group) for group in groups.values()]


def _touching(lines: Array, points: Array, radius: float = 2) -> Array:
    """For each line, how many of the steps along it are at one of `points`."""
    near = _around(points, radius)
    counts: Array = np.sum([_overlaps(_around(at, 1), near).any(axis=1) for at in lines], axis=0)
    return counts


def _around(points: Array, radius: float) -> Array:
    return np.hstack([points - radius, points + radius])


def _overlaps(these: Array, those: Array) -> Array:
    meets = (these[:, None, :2] < those[:, 2:]) & (those[:, :2] < these[:, None, 2:])
    overlaps: Array = meets.all(axis=2).astype(float)
    return overlaps


def along(table: pd.DataFrame, x: str, y: str, by: str) -> Array:
    """Points along the lines that join each group's rows, for labels to keep off."""
    points = [np.empty((0, 2))]
    for _, group in table.groupby(by, sort=False):
        corners = group[[x, y]].to_numpy(float)
        shares = np.linspace(0, 1, 8)[:, None, None]
        points.append((corners[:-1] + shares * np.diff(corners, axis=0)).reshape(-1, 2))
    return np.vstack(points)


def direct_labels(
    anchors: Array, texts: list[str], marks: Array, x: Span, y: Span, height: int = HEIGHT
) -> list[Chart]:
    """Layers that label `anchors`, given in the data's units, with a line from each to its text."""
    origin = np.array([x[0], y[0]])
    pixels = np.array([_WIDTH / (x[1] - x[0]), height / (y[1] - y[0])])
    shown = ((anchors >= origin) & (anchors <= (x[1], y[1]))).all(axis=1)
    anchors, texts = _merged(anchors[shown], [texts[row] for row in np.flatnonzero(shown)], pixels)
    placed = place((anchors - origin) * pixels, texts, (marks - origin) * pixels, height)
    spots = placed[:, :2] / pixels + origin
    rows = [
        {"text": text, "x": at[0], "y": at[1], "x2": spot[0], "y2": spot[1], "ends": bool(ends)}
        for text, at, spot, ends in zip(
            texts, anchors.tolist(), spots.tolist(), placed[:, 2], strict=True
        )
    ]
    # Named values stay inline, and so out of the download of the chart's data.
    base = alt.Chart({"name": f"labels_{zlib.crc32(repr(rows).encode())}", "values": rows})
    leaders = base.mark_rule(color=GREY, strokeWidth=0.7, aria=False)
    words = base.mark_text(
        align=alt.expr("datum.ends ? 'right' : 'left'"),
        dx=alt.expr("datum.ends ? -2 : 2"),
        dy=alt.expr(f"(1 - length(split(datum.text, '\\n'))) * {_LINE / 2}"),
        fontSize=12,
        lineBreak="\n",
        lineHeight=_LINE,
    )
    return [
        leaders.encode(x="x:Q", y="y:Q", x2="x2:Q", y2="y2:Q"),
        words.encode(x="x2:Q", y="y2:Q", text="text:N"),
    ]
