"""From raters' files to each system's mean scores, their intervals and paired tests."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from sentprune.annotation.answers import Answers, holds_answers, read_answers, refuse_duplicates
from sentprune.annotation.page import find_beside
from sentprune.annotation.study import KEY_NAME, Study
from sentprune.errors import SentpruneError, warn
from sentprune.metrics.significance import SIGNIFICANCE, holm
from sentprune.metrics.words import size

QUESTIONS = ("readability", "informativeness")
WORST, BEST = 1, 5
_SCALE = {str(score): score for score in range(WORST, BEST + 1)}


@dataclass(frozen=True)
class PairedTest:
    question: str
    first: str
    second: str
    difference: float
    p: float
    """Of a two-sided paired t-test over sentences; NaN with fewer than two of them."""
    p_holm: float
    """Adjusted for all comparisons on this question."""

    @property
    def is_significant(self) -> bool:
        return self.p_holm < SIGNIFICANCE


@dataclass(frozen=True)
class Ratings:
    study: Study
    files: list[Path]
    """The key, then each rater's answers."""
    sentences: Sequence[int]
    """Those that have a rating for every system, so that all means are over the same ones."""
    scores: NDArray[np.float64]
    """The raters' mean, by system, question and sentence."""

    @property
    def raters(self) -> int:
        return len(self.files) - 1

    def interval(self, system: str, question: str) -> tuple[float, float, float]:
        """The mean over sentences, and the ends of its 95% t interval, cut to the scale."""
        scores = self.scores[list(self.study.systems).index(system), QUESTIONS.index(question)]
        mean, margin = float(scores.mean()), math.nan
        if len(scores) > 1:
            margin = float(stats.t.ppf(0.975, len(scores) - 1) * stats.sem(scores))
        low, high = np.clip([mean - margin, mean + margin], WORST, BEST)
        return mean, float(low), float(high)

    def compression_ratio(self, system: str) -> float:
        kept = sum(size(self.study.systems[system][index]) for index in self.sentences)
        return kept / sum(size(self.study.sentences[index]) for index in self.sentences)

    def paired_tests(self) -> list[PairedTest]:
        names = list(self.study.systems)
        pairs = list(itertools.combinations(range(len(names)), 2))
        found = []
        for index, question in enumerate(QUESTIONS if pairs else ()):
            differences = [self.scores[a, index] - self.scores[b, index] for a, b in pairs]
            raw = list(map(_paired_p, differences))
            adjusted = raw if math.isnan(raw[0]) else holm(raw).tolist()
            found += [
                PairedTest(question, names[a], names[b], float(difference.mean()), p, p_holm)
                for (a, b), difference, p, p_holm in zip(
                    pairs, differences, raw, adjusted, strict=True
                )
            ]
        return found


def _paired_p(differences: NDArray[np.float64]) -> float:
    if len(differences) < 2:
        return math.nan
    if np.ptp(differences) == 0:
        # t is undefined without variance; the sign test then gives the chance of such a run.
        return 0.5 ** (len(differences) - 1) if differences[0] else 1.0
    return float(stats.ttest_1samp(differences, 0).pvalue)


def collect_ratings(paths: Sequence[Path], *, encoding: str | None = None) -> Ratings:
    """`paths` are saved answers and the study's key or folder, also looked for beside them."""
    key, study, answers = _read(paths, encoding)
    given: dict[tuple[int, str], list[tuple[int, ...]]] = defaultdict(list)
    for each in answers:
        page = study.pages[each.page - 1]
        each.check_covers(len(page))
        for item, values in each.values.items():
            index, version = page[item]
            given[index, version].append(values)
    if missing := sorted(set(range(1, len(study.pages) + 1)) - {each.page for each in answers}):
        warn(f"No file was given for {', '.join(f'rater-{n}.html' for n in missing)}.")
    outputs = list(study.systems.values())
    rated = [i for i in range(len(study.sentences)) if all((i, o[i]) in given for o in outputs)]
    if not rated:
        raise SentpruneError("No sentence is rated for every system yet. Collect more answers.")
    if len(rated) < len(study.sentences):
        warn(
            f"{len(study.sentences) - len(rated)} of {len(study.sentences)} sentences lack a "
            "rating for some system, and are left out for all."
        )
    means = np.array([[np.mean(given[i, o[i]], axis=0) for i in rated] for o in outputs])
    return Ratings(study, [key, *(each.path for each in answers)], rated, means.transpose(0, 2, 1))


def _read(paths: Sequence[Path], encoding: str | None) -> tuple[Path, Study, list[Answers]]:
    keys = list(dict.fromkeys(p / KEY_NAME if p.is_dir() else p for p in paths if _is_key(p)))
    files = [path for path in paths if not _is_key(path)]
    named = {path.resolve() for path in files}
    for folder in filter(Path.is_dir, dict.fromkeys(paths)):
        # The folder may hold other tables too, such as a saved report.
        found = (path for path in sorted(folder.glob("*.csv")) if path.resolve() not in named)
        files += [path for path in found if holds_answers(path, QUESTIONS, encoding)]
    answers = [read_answers(path, QUESTIONS, _SCALE, encoding) for path in files]
    if not answers:
        raise SentpruneError("There are no ratings. Name the CSV files that the raters saved.")
    key = keys[0] if keys else find_beside(answers, KEY_NAME)
    if key is None or len(keys) > 1:
        raise SentpruneError(
            f"A report needs the {KEY_NAME} of one study, as rate new wrote it. "
            "Name its folder: sentprune rate report FOLDER ANSWERS.csv ..."
        )
    study = Study.read(key)
    batch = study.batch
    if strangers := [str(a.path) for a in answers if a.batch != batch or a.page > len(study.pages)]:
        raise SentpruneError(
            f"Saved from another batch than {key}: {', '.join(strangers)}. Leave such a file out."
        )
    refuse_duplicates(
        answers, lambda a, b: a.page == b.page, "Each page counts once: leave one out."
    )
    for first, second in itertools.combinations(answers, 2):
        if first.has_name_of(second):
            warn(
                f"{first.path} and {second.path} are both by {first.name}, "
                "so some pairs may have had one rater twice."
            )
    return key, study, answers


def _is_key(path: Path) -> bool:
    return path.is_dir() or path.suffix == ".json"
