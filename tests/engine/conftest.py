import json
import shutil

import pytest
from click.testing import CliRunner

from engine.cli import main
from engine.paths import default_library_path


@pytest.fixture
def speakerid():
    """Runs the command and checks its status. The result has `.stdout`, `.stderr` and, with --json, `.objects`."""

    def run(*arguments, status=0, answer=None):
        result = CliRunner().invoke(main.speakerid, list(map(str, arguments)), answer, catch_exceptions=False)
        assert result.exit_code == status, result.output
        result.objects = [json.loads(line) for line in result.stdout.splitlines()] if "--json" in arguments else None
        return result

    return run


@pytest.fixture
def enrolled(trained_demo_library):
    """The path of the default library, in which the three demo voices are enrolled."""
    default_library_path().parent.mkdir(parents=True)
    return shutil.copy(trained_demo_library, default_library_path())
