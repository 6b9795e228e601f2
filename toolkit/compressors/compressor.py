"""A method with its parser: what `sentprune compress` runs."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from sentprune.compressors.method import DEFAULT_MODEL, Method, load_method, restore_method
from sentprune.compressors.passage import Compression, Passage, Settings
from sentprune.compressors.runs import Runs
from sentprune.compressors.streaming import stream
from sentprune.errors import warn
from sentprune.storage.model_file import ModelFile
from sentprune.storage.plugins import load_plugins, loaded_plugin_files
from sentprune.syntax.parser import load_parser
from sentprune.text.lexicon import has_lexicon


class Compressor:
    def __init__(self, method: Method, parser: str | None = None) -> None:
        self.method = method
        self.parser = load_parser(parser or method.parser)

    @classmethod
    def load(
        cls,
        model: str | Path = DEFAULT_MODEL,
        parser: str | None = None,
        plugins: Iterable[str | Path] = (),
    ) -> Self:
        load_plugins(plugins)
        compressor = cls(load_method(model), parser)
        if compressor.method.reads_trees and compressor.parser.name != compressor.method.parser:
            warn(
                f"{model} was trained on trees from {compressor.method.parser}, "
                f"and may do worse with {compressor.parser.name}."
            )
        if not has_lexicon(compressor.language):
            warn(
                f"There are no word lists for the language {compressor.language!r}, so guards "
                "rely on its trees alone and may miss negations, conditions and units."
            )
        return compressor

    @property
    def language(self) -> str:
        return self.parser.language

    def compress_passages(
        self, passages: Iterable[Passage], settings: Settings, jobs: int = 1
    ) -> Iterator[Compression]:
        """One result for each passage, lazily and in order; the same whatever `jobs` is."""
        return stream(functools.partial(self._compress_window, settings), passages, jobs)

    def _compress_window(self, settings: Settings, window: Sequence[Passage]) -> list[Compression]:
        return Runs(self.method, self.parser, settings)(window)

    def __reduce__(self) -> tuple[Any, ...]:
        """Parsers and onnxruntime do not pickle, so a spawned worker loads its own."""
        return _revive, (self.method.to_file(), self.parser.name, loaded_plugin_files())


def _revive(file: ModelFile, parser: str, plugins: list[Path]) -> Compressor:
    load_plugins(plugins)
    return Compressor(restore_method(file), parser)
