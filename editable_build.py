"""The build back end: setuptools, with an editable install that type checkers can follow.

setuptools maps our top-level folders to `sentprune.*` with an import hook, which type checkers and
editors never run. They search plain folders, so an editable install also links the five source
folders into their installed shape, and names that place in a .pth file. A wheel needs no links.
"""

import tomllib
from pathlib import Path
from typing import Any

from setuptools import build_meta
from setuptools.build_meta import *  # noqa: F403
from wheel.wheelfile import WheelFile

_ROOT = Path(__file__).resolve().parent
_SEARCH_PATH = _ROOT / ".editable"


def build_editable(wheel_directory: str, *arguments: Any, **options: Any) -> str:
    name = build_meta.build_editable(wheel_directory, *arguments, **options)
    try:
        _link_source_folders()
    except OSError:  # Windows allows links only in its developer mode; the hook still works
        return name
    path = Path(wheel_directory, name)
    with WheelFile(path) as wheel:
        files = {file: wheel.read(file) for file in wheel.namelist() if file != wheel.record_path}
    with WheelFile(path, "w") as wheel:
        for file, content in (files | {"sentprune.pth": f"{_SEARCH_PATH}\n"}).items():
            wheel.writestr(file, content)
    return name


def _link_source_folders() -> None:
    project = tomllib.loads((_ROOT / "pyproject.toml").read_text("utf-8"))
    _SEARCH_PATH.mkdir(exist_ok=True)
    for package, folder in project["tool"]["setuptools"]["package-dir"].items():
        link = _SEARCH_PATH.joinpath(*package.split("."))
        if link.resolve() != _ROOT / folder:
            link.unlink(missing_ok=True)
            link.symlink_to(Path("..", folder), target_is_directory=True)
