"""What an installation holds and needs, and that tools can see it."""

import ast
import importlib.metadata
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
FOLDERS = PROJECT["tool"]["setuptools"]["package-dir"]
SOURCES = {
    Path(*package.split("."), path.relative_to(ROOT / folder)).as_posix(): path
    for package, folder in FOLDERS.items()
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
}


def python(*arguments, **options):
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_a_wheel_holds_every_source_file_and_runs(tmp_path):
    clone, site = tmp_path / "clone", tmp_path / "site"
    for folder in FOLDERS.values():
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, clone / folder, symlinks=True, ignore=ignored)
    for name in ("pyproject.toml", "editable_build.py", "README.md"):
        shutil.copy(ROOT / name, clone)
    python("-c", "import editable_build; editable_build.build_wheel('dist')", cwd=clone)
    with zipfile.ZipFile(next(clone.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == set(SOURCES)
        wheel.extractall(site)
    script = "import sentprune as s; print(s.__file__, s.compress('The old mill closed.'))"
    output = python("-P", "-c", script, env=os.environ | {"PYTHONPATH": str(site)})
    assert output.startswith(str(site))
    assert "mill closed" in output


def test_mypy_types_a_users_script(tmp_path):
    (tmp_path / "script.py").write_text(
        "import typing, sentprune\n"
        "from sentprune.features import feature\n"
        "typing.assert_type(sentprune.compress('Text.'), str)\n"
    )
    assert "no issues" in python("-m", "mypy", "--cache-dir", os.devnull, "script.py", cwd=tmp_path)


def imported_packages():
    names = set()
    for path in (path for path in SOURCES.values() if path.suffix == ".py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module.partition(".")[0])
    providers = importlib.metadata.packages_distributions()
    others = names - sys.stdlib_module_names - {"sentprune"}
    return {canonicalize_name(providers.get(name, [name])[0]) for name in others}


def test_the_declared_dependencies_are_those_that_are_imported():
    def names(requirements):
        return {canonicalize_name(Requirement(each).name) for each in requirements}

    required = names(PROJECT["project"]["dependencies"])
    extras = PROJECT["project"]["optional-dependencies"]
    optional = names(each for extra in extras.keys() - {"dev"} for each in extras[extra])
    assert imported_packages() - optional == required - optional
