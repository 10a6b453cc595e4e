"""The axes around a picture: their shape, limits, ticks and names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, MultipleLocator

from svmqp.errors import InputError
from svmqp.plotting.legend import room_for_legend
from svmqp.plotting.notation import number, plain
from svmqp.plotting.scene import Scene
from svmqp.plotting.themes import Theme


def frame(
    scene: Scene, axis_names: Sequence[str] | None = None, *, grid: bool = False, ticks: bool = True
) -> None:
    """Fix the limits, the aspect, the ticks and the names of the axes."""
    ax, view, theme = scene.ax, scene.view, scene.theme
    ax.set(xlim=view.limits[0], ylim=view.limits[1], aspect="equal" if view.to_scale else "auto")
    if view.kind == "plane" and not view.to_scale:
        scene.note("the axes have different scales")
    number_line = view.kind == "line" and scene.problem.task != "regression"
    names = list(view.names)
    if axis_names is not None and view.kind != "values":
        if isinstance(axis_names, str):
            raise InputError(f"axis_names must be a list, with one name per axis, but it is {axis_names!r}.")
        given = [plain(name, 38) for name in list(axis_names)[: 1 if number_line else 2]]
        names[: len(given)] = given
    for axis, name, span, room in zip((ax.xaxis, ax.yaxis), names, view.spans, scene.room, strict=True):
        if not (ticks and name):
            axis.set_ticks([])
            continue
        axis.set_label_text(name, usetex=False)
        whole = grid or name == scene.problem.item
        counted = grid and 2 <= span <= 0.55 * room
        axis.set_major_locator(
            MultipleLocator(1)
            if counted
            else MaxNLocator(
                max(2, int(room / (5.7 if axis is ax.xaxis else 4.6))), steps=[1, 2, 5, 10], integer=whole
            )
        )
        if grid and not (number_line and axis is ax.yaxis):
            if not counted and 2 <= span <= 60:
                axis.set_minor_locator(MultipleLocator(1))
            axis.grid(True, "both", color=theme.tint(theme.muted, 0.3), linewidth=0.6)
            ax.set_axisbelow(True)
    if view.linear_within:
        _stretch_margin(scene, view.linear_within, ticks)
    if not ticks:
        ax.spines[:].set(visible=True, color=theme.tint(theme.muted, 0.5))
    elif not view.names[1]:
        ax.spines["left"].set_visible(False)
        ax.spines["bottom"].set_position("zero")


def _stretch_margin(scene: Scene, half_width: float, ticks: bool) -> None:
    scene.ax.set_xscale("symlog", linthresh=half_width)
    decades = np.log10(np.abs(scene.view.limits[0]).max() / half_width)
    powers = half_width * 10.0 ** np.arange(0, decades, 1 + decades // 3.5)
    places = [
        at
        for at in (*-powers, 0, *powers)
        if ticks and scene.view.limits[0, 0] < at < scene.view.limits[0, 1]
    ]
    scene.ax.set_xticks(places, [f"${number(at)}$" for at in places])
    scene.ax.minorticks_off()


def shape_of(ax: Axes, theme: Theme, legend: bool, ticks: bool) -> float:
    """About how much wider than high the axes will be once the figure is laid out."""
    figure: Any = ax.get_figure(root=True)
    width, height = figure.get_size_inches() * 72 / theme.font_size  # in font sizes
    if len(figure.axes) == 1:
        width *= 1 - room_for_legend(figure) * legend
    elif cell := ax.get_subplotspec():
        grid = cell.get_gridspec()
        widths, heights = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
        width *= widths[cell.colspan].sum() / widths.sum()
        height = (height - 2.3) * heights[
            cell.rowspan
        ].sum() / heights.sum() - 1.5  # less a legend and a title
    used = np.array([4.4, 3.8]) if ticks else np.array([0.9, 0.9])
    return float(np.clip((width - used[0]) / max(height - used[1], 1), 0.6, 2.5))


def restyle(ax: Axes, theme: Theme) -> None:
    """Give the theme's colours to axes that were made without it."""
    figure: Any = ax.get_figure(root=True)
    ax.set_facecolor(theme.background)
    ax.spines[:].set_color(theme.muted)
    ax.tick_params(colors=theme.muted)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_color(theme.ink)
    if len(figure.axes) == 1:
        figure.set_facecolor(theme.background)
        figure.theme = theme
