from pathlib import Path

import platformdirs
import pytest

from engine.library.library import Library
from engine.paths import RESOURCES
from engine.tasks.enrol import enrol_folder


@pytest.fixture(scope="session")
def shared():
    """The corpora and format samples beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared")
    return folder


@pytest.fixture(scope="session")
def demo():
    """Real speech that ships with the program: `enrol/NAME/` and `identify/`."""
    return RESOURCES / "demo"


@pytest.fixture(scope="session")
def trained_demo_library(tmp_path_factory, demo):
    """The path of a library with the three demo voices. Copy it before changing it."""
    with Library(tmp_path_factory.mktemp("trained") / "library") as library:
        enrol_folder(library, demo / "enrol")
    return library.path


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    """Keep every test, and the programs that it starts, away from the real user's library, settings and logs."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("DATA", "CONFIG", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
    assert platformdirs.user_data_path().is_relative_to(home)
