import os

os.environ["SDL_VIDEODRIVER"] = os.environ.get("QARCADE_TEST_VIDEO", "dummy")
os.environ["SDL_AUDIODRIVER"] = "dummy"

import pytest
from hypothesis import settings

from tests.driver import Driver

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def app(tmp_path):
    driver = Driver(tmp_path / "saves")
    yield driver
    driver.window.close()
