"""Model files: a zip of a JSON manifest and inert members. Reading one runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sentprune.errors import SentpruneError, check_version
from sentprune.storage.files import replace_bytes

FORMAT = "sentprune-model"
VERSION = 2
MAX_BYTES = 2 << 30
_MANIFEST = "manifest.json"


@dataclass
class ModelFile:
    method: str
    parser: str = ""
    data: str = ""
    """What the model was trained on."""
    settings: dict[str, Any] = field(default_factory=dict)
    """The method's own JSON values: features, thresholds, vocabularies, plugins."""
    members: dict[str, bytes] = field(default_factory=dict)

    def write(self, path: Path) -> None:
        manifest = {"format": FORMAT, "version": VERSION} | {
            name: getattr(self, name) for name in ("method", "parser", "data", "settings")
        }
        with replace_bytes(path) as file:
            # Built in memory, since zipfile must seek and `path` may be a pipe.
            buffer = io.BytesIO()
            with zipfile.ZipFile(buffer, "w") as archive:
                for name, body in {
                    _MANIFEST: json.dumps(manifest).encode(),
                    **self.members,
                }.items():
                    # A bare ZipInfo has a fixed date, so equal models are equal files.
                    archive.writestr(zipfile.ZipInfo(name), body, zipfile.ZIP_DEFLATED)
            file.write(buffer.getbuffer())

    @classmethod
    def read(cls, path: Path) -> "ModelFile":
        with reporting_damage(path), zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise SentpruneError(f"{path} unpacks to over 2 GB. Use a smaller model.")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] != FORMAT:
                raise ValueError("another format")
            check_version(path, "model", manifest["version"], VERSION)
            members = {name: archive.read(name) for name in archive.namelist() if name != _MANIFEST}
            method, parser, data = (str(manifest[key]) for key in ("method", "parser", "data"))
            return cls(method, parser, data, dict(manifest["settings"]), members)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn whatever a damaged model file makes its reader raise into one clear error."""
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise SentpruneError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        EOFError,
        OSError,
        RuntimeError,
    ) as error:
        raise SentpruneError(
            f"{path} is damaged or is not a sentprune model. Copy it again or retrain it."
        ) from error
