"""Data to draw, and ways to read a drawing back."""

import numpy as np
from matplotlib.text import Text


def blobs(seed=0, m=24, features=2, apart=1.0):
    y = np.resize([-1, 1], m)
    return np.random.default_rng(seed).normal(size=(m, features)) + apart * y[:, None], y


def marks(figure, gid):
    return figure.findobj(lambda artist: artist.get_gid() == gid)


def vertices(figure, gid):
    """The points of a layer's lines, with NaN between the pieces."""
    return np.vstack([line.get_xydata() for line in marks(figure, gid)])


def offsets(figure, gid):
    return np.vstack([np.empty((0, 2)), *(np.asarray(dots.get_offsets()) for dots in marks(figure, gid))])


def segments(figure, gid):
    points = vertices(figure, gid)
    return points[0::3], points[1::3]


def ends(figure, gid):
    """An arrow's tail and tip, in data coordinates."""
    (arrow,) = [mark for mark in marks(figure, gid) if not isinstance(mark, Text)]
    arrow.set_arrowstyle("-")
    return arrow.get_path().vertices[[0, -1]]


def distance_to(line, point):
    start, step = line[:-1], np.diff(line, axis=0)
    share = np.clip(((point - start) * step).sum(axis=1) / np.maximum((step**2).sum(axis=1), 1e-300), 0, 1)
    return np.nanmin(np.linalg.norm(start + share[:, None] * step - point, axis=1))


def words(figure):
    return [text.get_text() for text in figure.findobj(Text)]
