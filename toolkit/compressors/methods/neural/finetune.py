"""Training on a user's pairs, from a neural model or from a pretrained encoder."""

import math
from pathlib import Path

from sentprune.compressors.method import Training, model_path, shipped_models
from sentprune.compressors.methods.neural.labels import label_pairs
from sentprune.encoder.scorer import Scorer
from sentprune.encoder.training.fitting import Schedule
from sentprune.encoder.training.graph import check_exportable, from_graph, to_graph
from sentprune.encoder.training.tagger import Tagger
from sentprune.errors import SentpruneError
from sentprune.storage.model_file import ModelFile, reporting_damage

DEFAULT_START = "gentle"
_EPOCHS, _MOST_EPOCHS, _FEWEST_STEPS = 3, 12, 100
_LEARNING_RATE = 2e-4
_STEPS_AN_EPOCH = 100


def fine_tune(training: Training) -> tuple[bytes, str]:
    """The trained graph and its tokeniser."""
    tagger = _start(training.start_from or DEFAULT_START)
    labelled = label_pairs(training.train)
    batch_size = min(max(len(labelled) // _STEPS_AN_EPOCH, 8), 64)
    tagger.freeze_words()
    enough = math.ceil(_FEWEST_STEPS / math.ceil(len(labelled) / batch_size))
    epochs = training.epochs or min(max(enough, _EPOCHS), _MOST_EPOCHS)
    tagger.fit(labelled, Schedule(epochs, batch_size, _LEARNING_RATE, training.seed))
    return to_graph(tagger), tagger.splitter.definition


def _start(name: str) -> Tagger:
    if name not in shipped_models() and not Path(name).is_file() and not name.endswith(".model"):
        tagger = Tagger.pretrained(name)
        check_exportable(tagger, name)
        return tagger
    path = model_path(name)
    file = ModelFile.read(path)
    if file.method != "neural":
        raise SentpruneError(
            f"{name} is a {file.method} model, which has no encoder to fine-tune. "
            "Start from gentle, headline or another neural model."
        )
    with reporting_damage(path):
        scorer = Scorer.from_members(file.members)
        return from_graph(scorer.graph, scorer.splitter)
