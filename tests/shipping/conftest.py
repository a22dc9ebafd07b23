import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def installed(requirement, folder):
    subprocess.run(["uv", "venv", "--python", sys.executable, folder / "environment"], check=True)
    subprocess.run(["uv", "pip", "install", "--python", folder / "environment", requirement], cwd=folder, check=True)
    return folder / "environment/bin"


@pytest.fixture(scope="session", params=["wheel", "git", "frozen"])
def programs(request, tmp_path_factory):
    """A folder away from the checkout that holds `speakerid` and `speakerid-gui`, as one kind of user gets them."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        subprocess.run(["uv", "build", "--out-dir", folder, ROOT], check=True)
        yield installed(next(folder.glob("*.whl")), folder)
    elif request.param == "git":
        yield installed(f"git+{ROOT.as_uri()}", folder)
    elif (ROOT / "dist/SpeakerID").is_dir():
        yield shutil.copytree(ROOT / "dist/SpeakerID", folder / "Speaker ID", symlinks=True)
    else:
        pytest.skip("needs the bundle that `./run package` builds")
    shutil.rmtree(folder)
