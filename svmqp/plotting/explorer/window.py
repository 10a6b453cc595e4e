"""The explorer's window: its controls, and what the mouse does."""

import sys
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.backend_bases import MouseButton
from matplotlib.widgets import Button, RadioButtons, Slider

from svmqp.errors import InputError
from svmqp.formulations import FORMULATIONS
from svmqp.plotting.explorer.board import KERNELS, MOST_POINTS, Board, Fit
from svmqp.plotting.explorer.display import draw_fit, repaint, write_report
from svmqp.plotting.figure import new_figure
from svmqp.plotting.legend import add_legend, legend_entries
from svmqp.plotting.notation import NOTATIONS
from svmqp.plotting.themes import Theme, as_theme
from svmqp.plotting.view import plane
from svmqp.plotting.windows import close_window

SIZE, PICTURE = (11.5, 6.2), (0.185, 0.145, 0.53, 0.77)  # inches, and the picture's place in them
# Each slider's symbol and range. Those for C and γ hold the logarithm.
SLIDERS = {"C": ("C", -2, 3), "gamma": ("γ", -2, 1.5), "epsilon": ("ε", 0, 1.5), "nu": ("ν", 0.02, 1)}
LOGARITHMIC = ("C", "gamma")
GRIP = 9  # how near to a point the mouse must be, in points of type
HELP = "Click to add a point, with Shift for the other class. Drag to move. Right-click to remove."


class Explorer:
    """The window that `explore` opens.

    Attributes
    ----------
    solution
        The current fit, or None if the window says why there is none.
    board
        The current points `X`, labels `y`, `formulation`, `kernel` and `numbers`.
    """

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        formulation: str = "soft-margin",
        kernel: str = "linear",
        theme: Theme | str = "slides",
    ) -> None:
        self.board = self._first = Board.of(X, y, formulation, kernel)
        self.theme = replace(as_theme(theme), font_size=11)
        self.figure = figure = new_figure(self.theme, NOTATIONS["svmqp"], SIZE, window=True)
        vars(figure)["explorer"] = self  # Matplotlib holds its callbacks only weakly
        self._view = plane(self.board.X, SIZE[0] * PICTURE[2] / (SIZE[1] * PICTURE[3]), padding=0.15)
        self._held: int | None = None
        self._named: list[str] = []
        self._on_screen = False
        with self.theme.applied():
            figure.set_layout_engine(None)
            self._build()
        for event, handler in [("press", self._press), ("release", self._release)]:
            figure.canvas.mpl_connect(f"button_{event}_event", handler)  # type: ignore[call-overload]
        figure.canvas.mpl_connect("motion_notify_event", self._move)
        figure.canvas.mpl_connect("draw_event", self._drawn)
        self.update()

    @property
    def solution(self) -> Any:
        return self.fit.solution

    def update(self, **changes: Any) -> None:
        """Change fields of the board, fit again and redraw."""
        self.board = replace(self.board, **changes)
        self.fit: Fit = self.board.fit()
        figure, takes = self.figure, self.board.takes
        for name, slider in self.sliders.items():
            slider.valtext.set_text(f"{self.board.numbers[name]:g}")
            slider.set_active(name in takes)
            slider.ax.set_visible(name in takes)
        with self.theme.applied():
            draw_fit(self.ax, self.board, self.fit, self._view)
            write_report(self.panel, self.fit)
            if (named := list(legend_entries(figure))) != self._named:
                self._named, self._on_screen = named, False
                add_legend(figure, below=True)
            if self._on_screen and figure.canvas.supports_blit:
                repaint(figure, self.ax, self.panel, [slider.ax for slider in self.sliders.values()])
                return
        figure.canvas.draw_idle()

    def __repr__(self) -> str:
        return f"Explorer({self.board.formulation}, {self.board.kernel} kernel, {len(self.board.X)} points)"

    def _drawn(self, _event: Any) -> None:
        self._on_screen = not self.figure.canvas.is_saving()

    # ----- The controls

    def _build(self) -> None:
        figure, theme, view = self.figure, self.theme, self._view
        self.ax = figure.add_axes(PICTURE, xlim=view.limits[0], ylim=view.limits[1])
        self.ax.set_aspect("equal" if view.to_scale else "auto")
        self.ax.spines[:].set_visible(True)
        self.ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
        figure.text(PICTURE[0], 0.945, HELP, color=theme.muted, fontsize="small")
        self.panel = figure.add_axes((0.727, 0.08, 0.27, 0.85), xticks=[], yticks=[], navigate=False)
        self.panel.spines[:].set_visible(False)
        self.choices = {
            "formulation": self._choice("Formulation", list(FORMULATIONS), self.board.formulation, top=0.94),
            "kernel": self._choice("Kernel", list(KERNELS), self.board.kernel, top=0.515),
        }
        for name, choice in self.choices.items():
            choice.on_clicked(partial(self._choose, name))
        self.new_class = self._choice("New points", ["class +1", "class −1"], "class +1", top=0.27)
        self.sliders = {
            name: self._slider(name, height)
            for name, height in zip(SLIDERS, (0.235, 0.19, 0.145, 0.1), strict=True)
        }
        self.buttons = {}
        for left, name, rows in [(0.015, "Clear", slice(0)), (0.08, "Reset", slice(None))]:
            place = figure.add_axes((left, 0.11, 0.057, 0.05))
            place.spines[:].set_visible(False)
            shades: dict[str, Any] = {
                "color": theme.tint(theme.muted),
                "hovercolor": theme.tint(theme.muted, 0.3),
            }
            self.buttons[name] = Button(place, name, useblit=False, **shades)
            self.buttons[name].on_clicked(partial(self._restore, rows))

    def _choice(self, heading: str, options: list[str], chosen: str, top: float) -> RadioButtons:
        height = 0.035 * (len(options) + 1)
        self.figure.text(0.015, top, heading, weight="bold")
        place = self.figure.add_axes((0, top - height, 0.145, height), frame_on=False)
        look = {"facecolor": self.theme.solid(0), "edgecolor": self.theme.muted, "s": 55}
        return RadioButtons(place, options, options.index(chosen), useblit=False, radio_props=look)

    def _slider(self, name: str, height: float) -> Slider:
        symbol, low, high = SLIDERS[name]
        value = self.board.numbers[name]
        place = self.figure.add_axes((0.76, height, 0.18, 0.035))
        start = np.log10(value) if name in LOGARITHMIC else value
        look: dict[str, Any] = {
            "color": self.theme.solid(0),
            "track_color": self.theme.tint(self.theme.muted, 0.25),
        }
        slider = Slider(place, symbol, low, high, valinit=start, initcolor="none", **look)
        slider.drawon = False  # `update` does that
        slider.label.set_x(-0.06)
        slider.on_changed(partial(self._slide, name))
        return slider

    def _choose(self, name: str, option: Any) -> None:
        self.update(**{name: option})

    def _slide(self, name: str, position: float) -> None:
        value = 10**position if name in LOGARITHMIC else position
        self.update(numbers=self.board.numbers | {name: float(f"{value:.2g}")})

    def _restore(self, rows: slice, _event: Any) -> None:
        self.update(X=self._first.X[rows], y=self._first.y[rows])

    # ----- The mouse

    def _press(self, event: Any) -> None:
        if event.inaxes is not self.ax or self.figure.canvas.widgetlock.locked():  # the toolbar zooms or pans
            return
        X, y = self.board.X, self.board.y
        distances = np.hypot(*(self.ax.transData.transform(X) - [event.x, event.y]).T) * 72 / self.figure.dpi
        row = int(distances.argmin()) if distances.min(initial=np.inf) <= GRIP else None
        if event.button == MouseButton.RIGHT and row is not None:
            self._held = None
            self.update(X=np.delete(X, row, axis=0), y=np.delete(y, row))
        elif event.button == MouseButton.LEFT and row is not None:
            self._held = row
        elif event.button == MouseButton.LEFT and len(X) < MOST_POINTS:
            positive = (self.new_class.value_selected == "class +1") != ("shift" in event.modifiers)
            self._held = len(X)
            self.update(X=np.vstack([X, [event.xdata, event.ydata]]), y=np.r_[y, 1 if positive else -1])
        elif event.button == MouseButton.LEFT:
            self.panel.texts[0].set_text(f"Full: {MOST_POINTS} points at most")
            self.figure.canvas.draw_idle()

    def _move(self, event: Any) -> None:
        if self._held is not None and event.inaxes is self.ax:
            X = self.board.X.copy()
            X[self._held] = event.xdata, event.ydata
            self.update(X=X)

    def _release(self, _event: Any) -> None:
        self._held = None


def explore(
    X: Any = None,
    y: Any = None,
    *,
    formulation: str = "soft-margin",
    kernel: str = "linear",
    theme: Theme | str = "slides",
) -> Explorer:
    """Open a window in which to add, drag and remove points, and to watch the fit and its certificate follow.

    In a script it returns when the window is closed. In Jupyter, run `%matplotlib widget` first.

    Parameters
    ----------
    X, y
        Up to 300 points with two features, and their two classes. By default, twenty made-up points.
    formulation, kernel
        What to start with: a name in `FORMULATIONS`, and "linear", "quadratic", "cubic", "rbf" or "spline".

    Raises
    ------
    InputError
        If there is no display, or Matplotlib's backend takes no mouse events.
    """
    from matplotlib import pyplot

    advice = "There is no display that takes mouse events, so the explorer cannot open. " + (
        "In Jupyter, install ipympl and run `%matplotlib widget` first."
        if "ipykernel" in sys.modules
        else "Run it on a desktop whose Python has Tk or PyQt6, or in Jupyter. `svmqp plot` needs no display."
    )
    try:
        explorer = Explorer(X, y, formulation=formulation, kernel=kernel, theme=theme)
    except ImportError as error:  # the user has named a backend that cannot start here
        raise InputError(f"{advice} Matplotlib says: {error}") from error
    canvas = explorer.figure.canvas
    if not (
        canvas.required_interactive_framework or hasattr(canvas, "handle_event")
    ):  # a window, or a web page
        close_window(explorer.figure)
        raise InputError(advice)
    if canvas.manager:
        canvas.manager.set_window_title("svmqp explore")
    pyplot.show()
    return explorer
