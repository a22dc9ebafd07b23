"""Gathering the licences of everything that ends up in the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|/sboms/", re.IGNORECASE)
_COMMON_TEXTS = ("Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3")


def gather_licences(bundled: Iterable[Path], folder: Path) -> None:
    """Fill `folder` with the terms of the Python, the Python packages and the Debian packages that own these files."""
    files = {path.resolve() for path in bundled}
    shutil.rmtree(folder, ignore_errors=True)
    _copy(Path(sysconfig.get_path("stdlib")) / "LICENSE.txt", folder / "Python/LICENSE.txt")
    for name in _COMMON_TEXTS:
        _copy(Path("/usr/share/common-licenses") / name, folder / name)
    index = [f"Python {sys.version.split()[0]}: https://www.python.org/"]
    index += sorted(_python_packages(files, folder), key=str.lower)
    index += sorted(_debian_packages(files, folder))
    (folder / "INDEX.txt").write_text("\n".join(index) + "\n")


def _python_packages(files: set[Path], folder: Path) -> Iterator[str]:
    for package in metadata.distributions():
        owned = package.files or []
        if package.name == "speakerid" or any(Path(file.locate()).resolve() in files for file in owned):
            for file in owned:
                if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                    _copy(Path(file.locate()), folder / package.name / file)
            facts = package.metadata
            licence = facts.get("License-Expression") or facts.get("License", "see its folder").splitlines()[0]
            addresses = [*facts.get_all("Project-URL", []), *facts.get_all("Home-page", [])]
            yield "\n    ".join([f"{package.name} {package.version}: {licence}", *addresses])


def _debian_packages(files: set[Path], folder: Path) -> Iterator[str]:
    # dpkg knows a library by /lib or by /usr/lib, whichever the package used.
    patterns = [f"*{str(file).removeprefix('/usr')}" for file in files if file.is_relative_to("/usr/lib")]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        _copy(Path("/usr/share/doc") / package / "copyright", folder / package / "copyright")
        source = ["dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}", package]
        yield f"{package}: apt-get source {subprocess.check_output(source, text=True)}"


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
