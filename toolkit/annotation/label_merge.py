"""Joining people's Y and N answers by majority, and measuring how far they agree."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sentprune.annotation.answers import Answers, read_answers, refuse_duplicates
from sentprune.annotation.label_page import read_label_page
from sentprune.annotation.page import batch_of, find_beside
from sentprune.datasets.labelled import LabelledSentence, LabelledSet
from sentprune.errors import SentpruneError, warn
from sentprune.metrics.agreement import fleiss_kappa

_SCALE = {"y": 1, "n": 0, "yes": 1, "no": 0}


@dataclass(frozen=True)
class PageVotes:
    """What became of one page."""

    page: Path
    annotators: int
    sentences: Sequence[LabelledSentence]
    ties: int
    left_out: int
    """Answers to questions that were not fair."""
    kappa: float
    """Fleiss' kappa over the candidates that everyone answered; NaN where it is undefined."""

    @property
    def labels(self) -> list[bool]:
        return [label for each in self.sentences for label in each.labels.values()]


def merge_labels(
    paths: Sequence[Path], *, encoding: str | None = None
) -> tuple[LabelledSet, list[PageVotes]]:
    """`paths` are saved answers and their pages; a single page is also looked for beside them."""
    batches = {path: batch_of(path) for path in paths}
    pages = {batch: path for path, batch in batches.items() if batch}
    answers = [
        read_answers(path, ["answer"], _SCALE, encoding) for path in paths if not batches[path]
    ]
    if not answers:
        raise SentpruneError("There are no answers to merge. Name the CSV files that people saved.")
    if not pages:
        page = find_beside(answers, "*.htm*")
        if page is None:
            raise SentpruneError(
                f"The page that {answers[0].path} was saved from is not beside it. "
                "Name it too: sentprune label merge PAGE.html ANSWERS.csv ..."
            )
        pages = {batch_of(page) or "": page}
    if strangers := [str(each.path) for each in answers if each.batch not in pages]:
        raise SentpruneError(
            f"Saved from another batch than {', '.join(map(str, pages.values()))}: "
            f"{', '.join(strangers)}. Leave such a file out, or name its own page too."
        )
    refuse_duplicates(
        answers,
        lambda first, second: first.batch == second.batch and first.has_name_of(second),
        "Leave one out; for two people of one name, change the name column in one file.",
    )
    read = {batch: read_label_page(page) for batch, page in pages.items()}
    parser, *others = dict.fromkeys(blank.parser for blank, _ in read.values())
    if others:
        raise SentpruneError(
            f"The pages were made with {parser} and with {others[0]}. Merge each by itself."
        )
    votes = [
        _count_votes(page, *read[batch], [each for each in answers if each.batch == batch])
        for batch, page in pages.items()
    ]
    sentences = [sentence for each in votes for sentence in each.sentences]
    if not sentences:
        raise SentpruneError("The files hold no answer yet. Answer on the page, then save again.")
    return LabelledSet(parser, sentences), votes


def _count_votes(
    page: Path, blank: LabelledSet, fair: Sequence[bool], answers: Sequence[Answers]
) -> PageVotes:
    # A row for each question: how many said N, and how many Y.
    votes = np.zeros((len(fair), 2), dtype=int)
    for each in answers:
        each.check_covers(len(votes))
        for item, (value,) in each.values.items():
            votes[item, value] += 1
    if unanswered := int((votes.sum(axis=1) == 0).sum()):
        warn(f"Nobody answered {unanswered} of the {len(votes)} candidates of {page}: left out.")
    unfair = np.logical_not(fair)
    if left_out := int(votes[unfair].sum()):
        warn(
            f"Left out {left_out} answers to {votes[unfair].any(axis=1).sum()} questions of {page} "
            "that cut a word, or struck out other words than their result lacked."
        )
    votes[unfair] = 0
    rows = iter(votes.tolist())
    sentences = []
    for sentence in blank.sentences:
        counts = zip(sentence.labels, itertools.islice(rows, len(sentence.labels)), strict=True)
        if labels := {indices: yes > no for indices, (no, yes) in counts if yes or no}:
            name = f"{answers[0].batch}:{sentence.id}"
            sentences.append(LabelledSentence(name, sentence.sentence, labels))
    ties = sum(0 < yes == no for no, yes in votes.tolist())
    complete = votes[votes.sum(axis=1) == len(answers)]
    has_kappa = len(answers) > 1 and complete.any(axis=0).all()
    kappa = fleiss_kappa(complete) if has_kappa else math.nan
    return PageVotes(page, len(answers), sentences, ties, left_out, kappa)
