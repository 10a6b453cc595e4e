"""Figures that go on a slide untouched.

`plot` draws any solution. For drawings of your own, `canvas` gives themed axes, `label` writes where there is room,
`add_legend` makes one legend for all panels, and `plain` keeps users' words from being read as mathematics. `save`
and `to_bytes` give the same bytes on every run. `plot_step`, `plot_convergence` and `save_animation` show SMO at work,
and `explore` opens a window in which to move points.
"""

from svmqp.plotting.animation import save_animation, save_frames, smo_frames
from svmqp.plotting.convergence import plot_convergence
from svmqp.plotting.explorer import Explorer, explore
from svmqp.plotting.figure import FORMATS, ThemedFigure, canvas, save, to_bytes
from svmqp.plotting.heat_map import plot_heat_map
from svmqp.plotting.labels import label
from svmqp.plotting.legend import add_legend
from svmqp.plotting.notation import NOTATIONS, Notation, number, plain
from svmqp.plotting.picture import LAYERS, plot
from svmqp.plotting.regions import plot_regions
from svmqp.plotting.smo_step import plot_step
from svmqp.plotting.themes import THEMES, Theme

__all__ = [
    "FORMATS",
    "LAYERS",
    "NOTATIONS",
    "THEMES",
    "Explorer",
    "Notation",
    "Theme",
    "ThemedFigure",
    "add_legend",
    "canvas",
    "explore",
    "label",
    "number",
    "plain",
    "plot",
    "plot_convergence",
    "plot_heat_map",
    "plot_regions",
    "plot_step",
    "save",
    "save_animation",
    "save_frames",
    "smo_frames",
    "to_bytes",
]
