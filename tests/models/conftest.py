from tests.data.conftest import saved  # noqa: F401
