"""Showing a figure through pyplot or in Jupyter, without keeping it for ever."""

import io
import sys
from typing import Any

from matplotlib.figure import Figure

MAX_WAITING = 19  # pyplot warns of a leak past 20 figures

_waiting: list[Figure] = []


def open_window(kind: type[Figure], **options: Any) -> Any:
    """A figure that `plt.show()` will show. Only the latest few stay open, though all can still be saved."""
    from matplotlib import pyplot

    _waiting[:] = [figure for figure in _waiting if _is_open(figure)]
    while _waiting and len(pyplot.get_fignums()) >= MAX_WAITING:
        close_window(_waiting[0])
    _waiting.append(pyplot.figure(FigureClass=kind, **options))
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        # With live widgets, IPython's own rule for all figures would come before this kind's `_ipython_display_`.
        shell.display_formatter.ipython_display_formatter.for_type(kind, display_once)
    return _waiting[-1]


def close_window(figure: Figure) -> None:
    """Make pyplot forget a figure, so that it is freed along with the caller's last reference."""
    if _is_open(figure):
        sys.modules["matplotlib.pyplot"].close(figure)
    if figure in _waiting:
        _waiting.remove(figure)


def _is_open(figure: Figure) -> bool:
    manager, pyplot = figure.canvas.manager, sys.modules.get("matplotlib.pyplot")
    return bool(pyplot and manager and pyplot.fignum_exists(manager.num))


def display_once(figure: Figure) -> None:
    """Show a cell's value in Jupyter, which would otherwise show the figure again when the cell ends."""
    from IPython.display import Image, display

    if hasattr(figure.canvas, "_repr_mimebundle_") and _is_open(figure):  # a live widget
        sys.modules["matplotlib.pyplot"].figure(figure)
        sys.modules["matplotlib.pyplot"].show()
        return
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=160)
    close_window(figure)
    display(Image(picture.getvalue(), width=round(80 * figure.get_figwidth())))
