"""The user's cache, and checked downloads into it."""

import os
import sys
from pathlib import Path

import platformdirs

from sentprune.errors import SentpruneError

_TIMEOUT_SECONDS = 30


def cache_root() -> Path:
    """`SENTPRUNE_CACHE`, or our folder in the platform's cache. All of it can be rebuilt."""
    return Path(os.environ.get("SENTPRUNE_CACHE") or platformdirs.user_cache_dir("sentprune"))


def cache_dir(area: str) -> Path:
    """A folder of the cache, made if it is missing."""
    folder = cache_root() / area
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SentpruneError(
            f"Cannot create {folder}: {error.strerror}. Set SENTPRUNE_CACHE to a writable folder."
        ) from None
    return folder


def download(url: str, sha256: str | None, target: Path) -> Path:
    """Fetch `url` to `target` unless it is there already. A failure leaves no file behind."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    fetch = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_SECONDS)
    try:
        pooch.retrieve(url, sha256, target.name, target.parent, downloader=fetch)
    except OSError as error:  # the errors of requests are OSErrors too
        raise SentpruneError(
            f"Could not download {url} ({type(error).__name__}). "
            "Check the connection and try again."
        ) from error
    except ValueError as error:
        raise SentpruneError(
            f"The download from {url} has the wrong checksum and was discarded. Try again."
        ) from error
    return target
