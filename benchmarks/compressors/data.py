"""The sentences that a comparison runs on, and the names of what it compares."""

from collections.abc import Sequence
from pathlib import Path

from sentprune.datasets.corpora import CORPORA, load_pairs, parser_for
from sentprune.datasets.examples import make_examples
from sentprune.datasets.pair_files import read_pairs
from sentprune.datasets.pairs import Example, Pair
from sentprune.errors import SentpruneError
from sentprune.roles.labeller import LANGUAGE
from sentprune.syntax.parser import DEFAULT_PARSER, language_of


def is_pair_file(data: str) -> bool:
    return data not in CORPORA and Path(data).is_file()


def pairs_to_score(data: str, split: str, encoding: str | None = None) -> list[Pair]:
    """All of a file comes in the file's order, so that a file of outputs lines up with it."""
    if split == "all" and is_pair_file(data):
        pairs = read_pairs(Path(data), encoding=encoding)
    else:
        pairs = load_pairs(data, split, encoding=encoding)
    if not pairs:
        raise SentpruneError(f"The {split} split of {data} is empty. Use --split all.")
    return pairs


def english_pairs(data: str, split: str, encoding: str | None = None) -> list[Pair]:
    if language_of(parser_for(data)) != LANGUAGE:
        raise SentpruneError(f"Roles are for English only. Run: sentprune bench compressors {data}")
    return pairs_to_score(data, split, encoding)


def english_examples(
    data: str, split: str, encoding: str | None = None, parser: str = DEFAULT_PARSER
) -> list[Example]:
    return make_examples(english_pairs(data, split, encoding), parser)


def short_names(paths: Sequence[str]) -> dict[str, str]:
    """Each model or file under its stem, or under its whole path where stems are alike."""
    stems = [Path(path).stem for path in paths]
    return {
        stem if stems.count(stem) == 1 else path: path
        for stem, path in zip(stems, paths, strict=True)
    }
