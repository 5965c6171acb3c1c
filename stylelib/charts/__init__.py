"""Altair charts of tidy tables, which draw in a notebook with no network."""

from stylelib.charts.plane import frontier
from stylelib.charts.series import intervals, lines
from stylelib.charts.theme import span
from stylelib.core.names import label, with_ends

__all__ = ["frontier", "intervals", "label", "lines", "span", "with_ends"]
