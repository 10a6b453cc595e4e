import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def site():
    """The folder that `mkdocs build` wrote."""
    if not os.environ.get("SVMQP_SITE"):
        pytest.skip("set SVMQP_SITE to the folder that `mkdocs build` wrote")
    folder = Path(os.environ["SVMQP_SITE"]).resolve()
    assert (folder / "index.html").is_file(), f"{folder} holds no built site"
    return folder
