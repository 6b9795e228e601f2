"""Training any method from the name of some data."""

from collections.abc import Sequence
from pathlib import Path

from sentprune.compressors.method import Method, Training, method_class
from sentprune.compressors.methods.subtree import DEFAULT_CLASSIFIER, Subtree
from sentprune.compressors.passage import Settings
from sentprune.datasets.corpora import CORPORA, load_pairs, parser_for
from sentprune.datasets.labelled import LabelledSet
from sentprune.datasets.load import kind_of, load_table
from sentprune.datasets.pairs import Pair
from sentprune.encoder.marks import read_marks
from sentprune.errors import SentpruneError
from sentprune.features.sets import COST_FEATURES, EXTENDED_FEATURES, PAPER_FEATURES


def train_method(
    name: str,
    data: str,
    *,
    dev: str | None = None,
    parser: str | None = None,
    seed: int = 1,
    ratio: float | None = None,
    epochs: int | None = None,
    classifier: str | None = None,
    features: Sequence[str] = (),
    start_from: str | None = None,
    encoding: str | None = None,
) -> tuple[Method, str]:
    """The trained method, and a sentence that says what it learnt from."""
    method = method_class(name)
    Settings(ratio=ratio)
    misplaced = {
        "--classifier": classifier and name != "subtree",
        "--features": features and name != "subtree",
        "--epochs": epochs and name == "subtree",
        "--from": start_from and name != "neural",
    }
    for option in (option for option, is_misplaced in misplaced.items() if is_misplaced):
        raise SentpruneError(f"The {name} method has no use for {option}. Leave it out.")
    held_out = _dev_pairs(dev, ratio, encoding) if dev else None

    if (kind := kind_of(data, encoding=encoding)) != "pairs":
        if method is not Subtree:
            raise SentpruneError(
                f"{data} holds labelled candidates, and {name} learns from whole compressions. "
                "Use --method subtree, or give pairs."
            )
        default = {"labels": EXTENDED_FEATURES, "marks": COST_FEATURES}.get(kind, PAPER_FEATURES)
        table = load_table(
            data, features=features, parser=parser, default_features=default, encoding=encoding
        )
        subtree = Subtree.from_table(table, classifier or DEFAULT_CLASSIFIER, seed)
        if held_out or ratio:
            subtree.aim_at(held_out or _sentences_of(data, kind, encoding), ratio)
        return subtree, f"Trained on {len(table):,} candidates."

    pairs = load_pairs(data, "train", encoding=encoding)
    held_out = held_out or load_pairs(data, "dev", encoding=encoding)
    label = "+".join(part if part in CORPORA else Path(part).name for part in data.split("+"))
    parser = parser or parser_for(data)
    trained = method.train(
        Training(
            label, pairs, held_out, parser, seed, ratio, epochs, classifier, features, start_from
        )
    )
    trained.parser, trained.data = parser, label
    return trained, (
        f"Trained on {len(pairs):,} sentences and tuned on {len(held_out):,}; "
        "the test split is left for bench compressors."
    )


def _dev_pairs(dev: str, ratio: float | None, encoding: str | None) -> list[Pair]:
    if kind_of(dev, encoding=encoding) != "marks":
        return load_pairs(dev, "all" if Path(dev).is_file() else "dev", encoding=encoding)
    if ratio is None:
        raise SentpruneError(f"{dev} has no compressions whose length to aim for. Add --ratio.")
    return _sentences_of(dev, "marks", encoding)


def _sentences_of(data: str, kind: str, encoding: str | None) -> list[Pair]:
    """Text to set a threshold on, where no dev data is given. A ratio needs no references."""
    if kind == "marks":
        marks = read_marks(Path(data), encoding)
        return [Pair(str(number), each.text, ()) for number, each in enumerate(marks, 1)]
    if kind != "labels":
        return load_pairs("sample", "all")
    return [
        Pair(each.id, each.sentence.text, ()) for each in LabelledSet.read(Path(data)).sentences
    ]
