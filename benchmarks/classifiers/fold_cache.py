"""Finished folds on disk, so that a killed run resumes and a repeated one is free."""

import hashlib
import io
import site
import sqlite3
import sys
import sysconfig
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from sentprune import classifiers, metrics, selection
from sentprune.benchmarks.classifiers.design import Design, digest, table_digest
from sentprune.benchmarks.classifiers.predictions import Arrays
from sentprune.benchmarks.classifiers.tasks import Task
from sentprune.errors import SentpruneError, warn
from sentprune.storage.cache import cache_dir
from sentprune.storage.plugins import loaded_plugin_files, plugin_digest

_VERSION = 2
_KEPT_EXPERIMENTS = 20
_CHECKSUM_BYTES = 32
# SQLite quotes a damaged schema in its message, which then may not decode.
_DAMAGE = (sqlite3.Error, UnicodeDecodeError, MemoryError)
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "imbalanced-learn", "mlxtend")


def _code_digest() -> str:
    folders = [Path(module.__path__[0]) for module in (classifiers, metrics, selection)]
    files = [file for folder in folders for file in folder.glob("*.py")]
    files += [*Path(__file__).parent.glob("*.py"), *_local_modules()]
    sources = sorted(digest(file.read_bytes()) for file in files)
    return digest(sources, plugin_digest(), [version(library) for library in _LIBRARIES])


def _local_modules() -> list[Path]:
    """The user's own modules that a plugin may have imported."""
    if not loaded_plugin_files():
        return []
    installed = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
    files = [
        getattr(module, "__dict__", {}).get("__file__") or ""
        for name, module in list(sys.modules.items())
        if not name.startswith(("sentprune", "__"))
    ]
    local = {
        Path(file) for file in files if file.endswith(".py") and not file.startswith(installed)
    }
    return [file for file in local if file.is_file()]


class FoldCache:
    """One SQLite file for each combination of data, settings and code. Trouble only costs time."""

    def __init__(self, design: Design | None) -> None:
        """Without a `design`, results last only as long as this object."""
        self._database = _connect("")
        self._path: Path | None = None
        if design is None:
            return
        settings = (_VERSION, design.seed, design.balance, design.positive_label)
        tables = table_digest(design.table), table_digest(design.tested)
        key = digest(settings, design.test is None, tables, _code_digest())
        try:
            self._open(cache_dir("folds") / f"{key[:32]}.sqlite")
        except (SentpruneError, OSError, sqlite3.Error) as error:
            warn(f"Finished folds will not be kept. {error}")

    def _open(self, path: Path) -> None:
        path.touch()
        try:
            database = _connect(str(path))
        except _DAMAGE:
            path.unlink()
            database = _connect(str(path))
        self._database.close()
        self._database, self._path = database, path
        with suppress(OSError):  # another run may be clearing up too
            by_age = sorted(path.parent.glob("*.sqlite"), key=lambda file: file.stat().st_mtime)
            for old in by_age[:-_KEPT_EXPERIMENTS]:
                old.unlink()

    def get(self, task: Task) -> Arrays | None:
        key = _key(task)
        for (entry,) in self._execute("SELECT data FROM folds WHERE key = ?", key):
            data = entry[_CHECKSUM_BYTES:] if isinstance(entry, bytes) else b""
            if entry == _checksum(key, data) + data:
                return dict(np.load(io.BytesIO(data), allow_pickle=False))
        return None

    def put(self, task: Task, result: Arrays) -> None:
        key, file = _key(task), io.BytesIO()
        np.savez(file, allow_pickle=False, **result)
        data = file.getvalue()
        self._execute("REPLACE INTO folds VALUES (?, ?)", key, _checksum(key, data) + data)

    def _execute(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except _DAMAGE:
            # The file may never take an entry again, so the next run starts a new one.
            if self._path:
                with suppress(OSError):
                    self._path.unlink()
            self._database.close()
            self._database, self._path = _connect(""), None
            return []

    def close(self) -> None:
        self._database.close()


def _key(task: Task) -> str:
    return digest(type(task).__name__, *vars(task).values())


def _checksum(key: str, data: bytes) -> bytes:
    """It covers the key, so a damaged index cannot serve one task another's result."""
    return hashlib.sha256(key.encode() + data).digest()


def _connect(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=30, isolation_level=None)
    # The journal alone survives a killed process; after a power cut, each entry's checksum tells.
    database.execute("PRAGMA synchronous = OFF")
    database.execute("CREATE TABLE IF NOT EXISTS folds (key TEXT PRIMARY KEY, data BLOB)")
    return database
