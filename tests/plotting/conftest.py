import pytest
from matplotlib import pyplot


@pytest.fixture(autouse=True)
def no_open_figures():
    yield
    pyplot.close("all")
