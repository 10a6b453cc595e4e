"""Figures that go on a slide untouched.

`plot` draws any solution. For drawings of your own, `canvas` gives themed axes, `label` writes where there is room,
`add_legend` makes one legend for all panels, and `plain` keeps users' words from being read as mathematics. `save`
and `to_bytes` give the same bytes on every run.
"""

from svmqp.plotting.figure import FORMATS, ThemedFigure, canvas, save, to_bytes
from svmqp.plotting.labels import label
from svmqp.plotting.legend import add_legend
from svmqp.plotting.notation import NOTATIONS, Notation, number, plain
from svmqp.plotting.picture import LAYERS, plot
from svmqp.plotting.themes import THEMES, Theme

__all__ = [
    "FORMATS",
    "LAYERS",
    "NOTATIONS",
    "THEMES",
    "Notation",
    "Theme",
    "ThemedFigure",
    "add_legend",
    "canvas",
    "label",
    "number",
    "plain",
    "plot",
    "save",
    "to_bytes",
]
