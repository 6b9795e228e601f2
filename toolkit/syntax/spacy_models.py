"""Finding a spaCy model: installed, in the cache, or downloaded once."""

import asyncio
import importlib.metadata
import importlib.util
import json
import re
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.requirements import Requirement

from sentprune.errors import SentpruneError
from sentprune.storage.cache import cache_dir, download

VERSION = "3.8.0"
_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_CHANNEL = "conda-forge"
_INDEX_SECONDS = 60
_MODEL_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")


def locate(model: str) -> Path:
    """The folder of `model`, which is a model's name or that folder."""
    if Path(model, "config.cfg").is_file():
        return Path(model)
    if not _MODEL_NAME.fullmatch(model):
        raise SentpruneError(
            f"Unknown spaCy model {model!r}. Give a name such as en_core_web_sm, or its folder."
        )
    installed = importlib.util.find_spec(model)
    if installed and installed.origin:
        for config in Path(installed.origin).parent.glob("*/config.cfg"):
            return config.parent
    folder = cache_dir("spacy") / f"{model}-{VERSION}"
    if not folder.is_dir():
        _fetch(model, folder)
    return folder


def loading_error(folder: Path, cause: Exception) -> SentpruneError:
    """Why the model in `folder` did not load: it needs another package, or it is damaged."""
    if missing := _missing_requirements(folder):
        names = " and ".join(each.name for each in missing)
        arguments = " ".join(f'"{each}"' for each in missing)
        return SentpruneError(
            f"The spaCy model at {folder} also needs {names}. Run: pip install {arguments}"
        )
    if isinstance(cause, ImportError):  # spaCy's own message names the package
        return SentpruneError(f"The spaCy model at {folder} needs another package. {cause}")
    return SentpruneError(
        f"The spaCy model at {folder} does not load ({type(cause).__name__}). "
        "Delete it to fetch it again."
    )


def _missing_requirements(folder: Path) -> list[Requirement]:
    try:
        listed = json.loads((folder / "meta.json").read_bytes()).get("requirements", ())
        requirements = [Requirement(each) for each in listed]
    except (OSError, ValueError):
        return []
    return [
        each for each in requirements if not [*importlib.metadata.distributions(name=each.name)]
    ]


def _fetch(model: str, folder: Path) -> None:
    print(f"Downloading the parser {model}, once, to {folder.parent}", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        for source in (_from_spacy_release, _from_conda_forge):
            try:
                unpacked = source(model, Path(name))
                break
            except SentpruneError:
                continue
        else:
            raise SentpruneError(
                f"Could not download the parser {model} from spaCy's releases or conda-forge. "
                f"Check the name and the connection, or run: python -m spacy download {model}"
            )
        try:
            next(unpacked.rglob("config.cfg")).parent.rename(folder)
        except OSError:
            if not folder.is_dir():  # else another process fetched it meanwhile
                raise


def _from_spacy_release(model: str, scratch: Path) -> Path:
    wheel = f"{model}-{VERSION}-py3-none-any.whl"
    path = download(f"{_RELEASES}/{model}-{VERSION}/{wheel}", None, scratch / wheel)
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(scratch / "wheel")
    except zipfile.BadZipFile as error:
        raise SentpruneError(f"{wheel} arrived damaged.") from error
    return scratch / "wheel"


def _from_conda_forge(model: str, scratch: Path) -> Path:
    import rattler
    from rattler.package_streaming import extract

    spec = f"spacy-model-{model} =={VERSION}"
    try:
        gateway = rattler.Gateway(cache_dir=scratch / "index")
        query = gateway.query([_CHANNEL], ["noarch"], [spec], recursive=False)
        # In a thread of its own, since this one may run an event loop already, as in Jupyter.
        with ThreadPoolExecutor(1) as thread:
            found = thread.submit(asyncio.run, asyncio.wait_for(query, _INDEX_SECONDS)).result()
        record = found[0][-1]
        sha256 = record.sha256.hex() if record.sha256 else None
        extract(download(record.url, sha256, scratch / record.file_name), scratch / "conda")
    except Exception as error:  # rattler's errors share no narrower class
        raise SentpruneError(f"conda-forge did not deliver {spec}.") from error
    return scratch / "conda"
