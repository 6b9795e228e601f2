"""Shorten sentences by deleting words, and compare the classifiers that decide which.

docs/compressing.md describes `compress` and `Compressor`, docs/pipelines.md batches, totals and
queries, and docs/benchmarking.md `benchmark` and `read_table`.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sentprune import telemetry
from sentprune.errors import SentpruneError, SentpruneWarning

if TYPE_CHECKING:
    from sentprune.api import Compressor, compress
    from sentprune.benchmarks.classifiers.benchmark import benchmark
    from sentprune.classifiers.fitted import FittedClassifier
    from sentprune.datasets.read import read_table
    from sentprune.documents.compressed_text import CompressedText, RemovedSpan

__all__ = [
    "CompressedText",
    "Compressor",
    "FittedClassifier",
    "RemovedSpan",
    "SentpruneError",
    "SentpruneWarning",
    "benchmark",
    "compress",
    "read_table",
]
_HOMES = {
    "Compressor": "api",
    "compress": "api",
    "CompressedText": "documents.compressed_text",
    "RemovedSpan": "documents.compressed_text",
    "benchmark": "benchmarks.classifiers.benchmark",
    "FittedClassifier": "classifiers.fitted",
    "read_table": "datasets.read",
}

telemetry.switch_off()

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Import a name on first use, so that `--help` does not wait for numpy."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
