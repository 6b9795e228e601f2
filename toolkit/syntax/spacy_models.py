"""Finding a spaCy model: installed, in the cache, or downloaded once."""

import asyncio
import importlib.util
import re
import sys
import tempfile
import zipfile
from pathlib import Path

from sentprune.errors import SentpruneError
from sentprune.storage.cache import cache_dir, download

VERSION = "3.8.0"
_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_MODEL_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")


def locate(model: str) -> str | Path:
    """What `spacy.load` needs for `model`, which is a model's name or its folder."""
    if Path(model, "config.cfg").is_file():
        return Path(model)
    if not _MODEL_NAME.fullmatch(model):
        raise SentpruneError(
            f"Unknown spaCy model {model!r}. Give a name such as en_core_web_sm, or its folder."
        )
    if importlib.util.find_spec(model):
        return model
    folder = cache_dir("spacy") / f"{model}-{VERSION}"
    if not folder.is_dir():
        _fetch(model, folder)
    return folder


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
        found = asyncio.run(gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False))
        record = found[0][-1]
    except Exception as error:  # rattler's errors share no narrower class
        raise SentpruneError(f"conda-forge did not offer {spec}.") from error
    sha256 = record.sha256.hex() if record.sha256 else None
    extract(download(record.url, sha256, scratch / record.file_name), scratch / "conda")
    return scratch / "conda"
