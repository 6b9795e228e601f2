"""The compressions that a study compares: from files, or from running models."""

from collections.abc import Sequence
from pathlib import Path

from sentprune.compressors.passage import Passage, Settings, warn_about
from sentprune.compressors.pipeline import Pipeline
from sentprune.errors import SentpruneError
from sentprune.storage.files import read_text

MAX_SENTENCES = 10_000


def gather_systems(
    path: Path,
    outputs: Sequence[str],
    models: Sequence[str],
    runs: Sequence[int],
    *,
    plugins: Sequence[Path] = (),
    guards: bool = True,
    encoding: str | None = None,
) -> tuple[list[str], dict[str, list[str]]]:
    """The sentences in `path`, and each system's compression of each. Blank lines are skipped."""
    lines = _lines(path, encoding)
    filled = [index for index, line in enumerate(lines) if line]
    if not 0 < len(filled) <= MAX_SENTENCES:
        raise SentpruneError(
            f"{path} has {len(filled):,} sentences. Give from 1 to {MAX_SENTENCES:,}, one a line."
        )
    if not outputs and not models:
        raise SentpruneError("There is nothing to rate. Give --models, --outputs or both.")
    sentences = [lines[index] for index in filled]
    systems: dict[str, list[str]] = {}

    def add(name: str, compressions: list[str]) -> None:
        if systems.setdefault(name, compressions) is not compressions:
            raise SentpruneError(f"Two systems are named {name}. Write --outputs NAME=FILE.")

    for given in outputs:
        name, _, file = ("", "", given) if Path(given).exists() else given.rpartition("=")
        found = _lines(Path(file), encoding)
        if len(found) <= filled[-1] or any(found[filled[-1] + 1 :]):
            raise SentpruneError(
                f"{file} has {len(found)} lines and {path} has {len(lines)}. "
                "Give one compression for each line, as compress --lines does."
            )
        add(name or Path(file).stem, [found[index] for index in filled])
    for model in models:
        pipeline = Pipeline.load(model, plugins=plugins)
        passages = [Passage(lines[i], f"{path}, line {i + 1}", one_sentence=True) for i in filled]
        for count in runs:
            results = list(
                pipeline.compress_passages(passages, Settings(runs=count, guards=guards))
            )
            warn_about(zip(passages, results, strict=True))
            suffix = f"-run{count}" if runs != [1] else ""
            add(Path(model).name.removesuffix(".model") + suffix, [each.text for each in results])
    return sentences, systems


def _lines(path: Path, encoding: str | None) -> list[str]:
    return [line.strip() for line in read_text(path, encoding).removesuffix("\n").split("\n")]
