"""The heat map and the regions show what was computed."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from numpy.testing import assert_allclose

import svmqp
from svmqp.estimators import SVC, GridScores
from svmqp.plotting import THEMES, to_bytes
from svmqp.plotting.heat_map import plot_heat_map
from svmqp.plotting.regions import plot_regions
from tests.estimators.samples import blobs


@pytest.fixture(autouse=True)
def close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")


def texts(artists):
    return [artist.get_text() for artist in artists]


def test_each_score_is_in_its_own_cell_and_the_best_is_framed():
    grid = {"C": [1, 10, 1e4], "degree": [3], "gamma": [2**-5, 1], "epsilon": [0.1, 0.5]}
    means = np.arange(12).reshape(3, 1, 2, 2) / 100
    means[1, 0, 0, 1], means[0, 0, 1, 1] = 0.9, np.nan
    figure = GridScores(grid, np.stack([means, means], axis=-1), "R²", {}).plot(notation="horzyk")
    left, right, _ = figure.axes
    assert {text.get_position(): text.get_text() for text in right.texts} == {
        (0, 0): "0.010",
        (0, 1): "–",
        (1, 0): "0.900",
        (1, 1): "0.070",
        (2, 0): "0.090",
        (2, 1): "0.110",
    }
    assert_allclose(left.collections[0].get_array(), [[0, 0.04, 0.08], [0.02, 0.06, 0.1]])
    assert (len(left.patches), right.patches[0].get_center().tolist()) == (0, [1, 0])
    assert texts(left.get_xticklabels()) == ["$1$", "$10$", "$10^{4}$"]
    assert texts(left.get_yticklabels()) == ["$2^{-5}$", "$1$"]
    assert (left.get_xlabel(), right.get_title()) == (r"$\vartheta$", r"$\varepsilon = 0.5$")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("theme", "shape"), list(zip(THEMES, [(1,), (2, 2), (2, 2, 2, 2)], strict=True)))
def test_equal_scores_and_a_users_words_can_be_drawn(theme, shape):
    grid = {f"${name}^^$": [r"$\oops$", None][:count] for name, count in zip("abcd", shape, strict=False)}
    drawn = to_bytes(plot_heat_map(grid, np.ones(shape), r"$\bad$", theme=theme), "svg")
    assert b"oops" in drawn


@pytest.mark.parametrize(
    ("grid", "scores", "message"),
    [
        ({"C": [1, 2]}, [1, 2, 3], "the grid's shape"),
        ({"C": [1, 2]}, [np.nan, np.nan], "not all be NaN"),
        ({"a": [1, 2], "b": [1, 2], "c": range(13)}, np.ones((2, 2, 13)), "room for 12 panels"),
    ],
)
def test_a_heat_map_refuses_what_it_cannot_show(grid, scores, message):
    with pytest.raises(svmqp.InputError, match=message):
        plot_heat_map(grid, scores)


@pytest.mark.parametrize(("classes", "multi_class"), [(2, "ovr"), (4, "ovr"), (4, "ovo")])
def test_each_region_is_where_its_class_is_predicted(classes, multi_class):
    X, y = blobs(classes, features=2, seed=3)
    model = SVC(kernel="linear", multi_class=multi_class).fit(X, y)
    ax = plot_regions(model, X, y).axes[0]
    places = np.random.default_rng(0).uniform(*np.transpose([ax.get_xlim(), ax.get_ylim()]), (2000, 2))
    regions = {patch.get_facecolor(): patch.get_path() for patch in ax.patches}
    theme = THEMES["slides"]
    for k, label in enumerate(model.classes_):
        outlines = regions[to_rgba(theme.tint(theme.color(k)))].to_polygons()
        inside = sum(Path(outline).contains_points(places) for outline in outlines) % 2
        assert (inside == (model.predict(places) == label)).mean() > 0.995
        assert_allclose(ax.collections[k].get_offsets(), X[y == label])


@pytest.mark.filterwarnings("error")
def test_a_data_frames_names_and_any_label_reach_the_figure():
    X, y = pd.DataFrame([[0, 0], [2, 0], [1, 2]], columns=["$ a $", "b"]), ["_x", "1", "oak"]
    figure = plot_regions(SVC().fit(X, y), X, y)
    assert figure.axes[0].get_xlabel() == r"\$ a \$"
    assert texts(figure.legends[0].get_texts()) == ["class 1", "class _x", "oak"]


def test_regions_refuse_what_they_cannot_show():
    X, y = blobs(3)
    flat, nine = X[:, :2], np.arange(60) % 9
    for arguments, message in [
        ((SVC(), flat, y), "a fitted classifier"),
        ((SVC().fit(X, y), X, y), "X has 3"),
        ((SVC().fit(flat, nine), flat, nine), "the model has 9"),
        ((SVC().fit(flat, y), flat, np.full(60, "yew")), "y has 'yew'"),
    ]:
        with pytest.raises(svmqp.InputError, match=message):
            plot_regions(*arguments)
