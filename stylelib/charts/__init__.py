"""Altair charts of tidy tables, which draw in a notebook with no network, and parts for others."""

from stylelib.charts.plane import frontier
from stylelib.charts.series import intervals, lines
from stylelib.charts.sliders import Slider
from stylelib.charts.theme import COLOURS, finish, plotted, span
from stylelib.core.names import label, with_ends

__all__ = [
    "COLOURS",
    "Slider",
    "finish",
    "frontier",
    "intervals",
    "label",
    "lines",
    "plotted",
    "span",
    "with_ends",
]
