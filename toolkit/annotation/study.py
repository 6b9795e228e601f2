"""A rating study: who rates which compression, and the key that only its organiser holds."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from sentprune.annotation.page import Item, batch_id, check_replaceable, write_page
from sentprune.errors import SentpruneError, check_version
from sentprune.storage.files import read_text, write_text

KEY_NAME = "key.json"
RATERS_A_PAIR = 2
_FORMAT, _VERSION = "sentprune-rating-key", 1


@dataclass(frozen=True)
class Study:
    sentences: Sequence[str]
    systems: Mapping[str, Sequence[str]]
    """Each system's compression of each sentence."""
    pages: Sequence[Sequence[tuple[int, str]]]
    """For each rater, in the order shown: the index of a sentence, and a compression of it."""
    seed: int

    @property
    def batch(self) -> str:
        return batch_id("rate", asdict(self))

    @classmethod
    def design(
        cls, sentences: Sequence[str], systems: Mapping[str, Sequence[str]], raters: int, seed: int
    ) -> "Study":
        """The same two raters get all versions of a sentence, so that severity cancels out.

        A compression that several systems share is rated once, and counts for each of them.
        """
        if raters > RATERS_A_PAIR * len(sentences):
            raise SentpruneError(
                f"{len(sentences)} sentences are too few for {raters} raters. Lower --raters."
            )
        chance = random.Random(seed)
        pages: list[list[tuple[int, str]]] = [[] for _ in range(raters)]
        for index in chance.sample(range(len(sentences)), len(sentences)):
            versions = sorted({outputs[index] for outputs in systems.values()})
            for page in sorted(chance.sample(pages, raters), key=len)[:RATERS_A_PAIR]:
                page += [(index, version) for version in versions]
        for page in pages:
            chance.shuffle(page)
        return cls(sentences, systems, pages, seed)

    def write(self, folder: Path) -> list[Path]:
        """Write the key and the pages, which hold no system's name, and return the pages."""
        batch = self.batch
        paths = [folder / f"rater-{number}.html" for number in range(1, len(self.pages) + 1)]
        for path in (folder / KEY_NAME, *paths):
            check_replaceable(path, batch)
        key = {"format": _FORMAT, "version": _VERSION, "batch": batch, **asdict(self)}
        write_text(folder / KEY_NAME, json.dumps(key, ensure_ascii=False) + "\n")
        for number, (path, page) in enumerate(zip(paths, self.pages, strict=True), 1):
            items = [Item([self.sentences[index]], version) for index, version in page]
            write_page(path, batch, items, number=number)
        return paths

    @classmethod
    def read(cls, path: Path) -> "Study":
        try:
            key = json.loads(read_text(path))
            check_version(path, "key", key["version"], _VERSION)
            study = cls(key["sentences"], key["systems"], key["pages"], key["seed"])
            if study.batch != key["batch"]:
                raise ValueError("the content does not give the batch id")
        except (ValueError, LookupError, TypeError) as error:
            raise SentpruneError(
                f"{path} is damaged or is not the {KEY_NAME} of a rating study. "
                "Running rate new on the same files with the same options writes it again."
            ) from error
        return study
