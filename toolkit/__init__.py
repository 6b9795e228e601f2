"""Shorten sentences by deleting words.

docs/compressing.md lists the public API.
"""

from typing import TYPE_CHECKING, Any

from sentprune import telemetry
from sentprune.errors import SentpruneError, SentpruneWarning

if TYPE_CHECKING:
    from sentprune.api import Compressor, compress

__all__ = ["Compressor", "SentpruneError", "SentpruneWarning", "compress"]

telemetry.switch_off()


def __getattr__(name: str) -> Any:
    """Import the API on first use, so that `--help` does not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sentprune import api

    return getattr(api, name)
