"""Reading another system's compressions: one a line, in the order of the sentences."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from sentprune.errors import SentpruneError, warn
from sentprune.metrics.words import words
from sentprune.storage.files import read_text

_MIN_SHARED = 0.5


def read_outputs(
    path: Path,
    texts: Sequence[str],
    limit: int | None = None,
    *,
    among: Sequence[str] = (),
    encoding: str | None = None,
) -> list[str]:
    """The outputs for the first `limit` of `texts`.

    The file may cover those, all of `texts`, or all of `among`, from which `texts` were taken.
    An empty line is an empty compression, unless the file is complete without its empty lines.
    """
    content = read_text(path, encoding)
    if all(unicodedata.is_normalized("NFC", text) for text in texts):
        content = unicodedata.normalize("NFC", content)
    lines = [line.strip() for line in content.removesuffix("\n").split("\n")]
    written = [line for line in lines if line]
    wanted = texts[:limit]
    scored = set(texts)
    for covered in (among or texts, texts, wanted):
        count = len(covered)
        found = written if len(written) == count else lines
        if written and len(found) >= count and not any(found[count:]):
            outputs = [line for line, text in zip(found, covered, strict=False) if text in scored]
            _check_order(path, wanted, outputs)
            return outputs[: len(wanted)]
    raise SentpruneError(
        f"{path} has {len(lines) if written else 0} lines for {len(texts)} sentences. Give one "
        "compression a line, in the order of sentences.txt, which --out DIR writes."
    )


def _check_order(path: Path, texts: Sequence[str], outputs: Sequence[str]) -> None:
    shared = total = 0
    for text, output in zip(texts, outputs, strict=False):
        used = set(words(output))
        shared, total = shared + len(used.intersection(words(text))), total + len(used)
    if shared < _MIN_SHARED * total:
        warn(f"Most words in {path} are not in their sentences. Check the corpus, split and order.")
