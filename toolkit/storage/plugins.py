"""Loading plugins: Python files and entry points whose decorators register what they define."""

import functools
import hashlib
import importlib.metadata
import sys
import traceback
import types
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from sentprune.errors import SentpruneError
from sentprune.storage.files import read_text

ENTRY_POINT_GROUP = "sentprune.plugins"
_loaded: dict[Path, str] = {}


def load_plugins(files: Iterable[str | Path] = ()) -> None:
    """Run the installed plugins and `files`, each once."""
    _load_entry_points()
    for file in files:
        path = Path(file).resolve()
        source = read_text(Path(file))
        digest = hashlib.sha256(source.encode()).hexdigest()
        if _loaded.get(path) == digest:
            continue
        module = types.ModuleType(f"sentprune_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        with _loading(str(file)):
            # Compiled from source each time: bytecode can miss an edit made within one second.
            exec(compile(source, path, "exec"), module.__dict__)
        _loaded[path] = digest


def loaded_plugin_files() -> list[Path]:
    """What a worker process must pass to `load_plugins` to see the same plugins."""
    return list(_loaded)


def plugin_digest() -> str:
    """Changes whenever the code of a loaded plugin does; for cache keys."""
    return hashlib.sha256(
        repr((sorted(_loaded.values()), _load_entry_points())).encode()
    ).hexdigest()


@functools.cache
def _load_entry_points() -> list[str]:
    digests = []
    for entry in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        with _loading(entry.name):
            entry.load()
        source = Path(sys.modules[entry.module].__file__ or "")
        digests.append(hashlib.sha256(source.read_bytes()).hexdigest())
    return sorted(digests)


@contextmanager
def running_plugins() -> Iterator[None]:
    """Standard output is for results, and a plugin may not end the program."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except SystemExit as stop:
        place = traceback.extract_tb(stop.__traceback__)[-1]
        raise SentpruneError(
            f"{place.filename}, line {place.lineno} called sys.exit({stop.code!r}), "
            "which a plugin may not do."
        ) from stop


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with running_plugins():
            yield
    except Exception as error:
        cause = error if isinstance(error, SentpruneError) else f"{type(error).__name__}: {error}."
        raise SentpruneError(
            f"Plugin {name} failed to load. {cause} Fix or remove the plugin."
        ) from error
