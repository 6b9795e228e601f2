"""Questions, each with its accepted answers and the passages that were retrieved for it."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from sentprune.errors import SentpruneError
from sentprune.storage.files import open_text

NAME = "questions"
_EXAMPLE = '{"question": "...", "answers": ["..."], "passages": ["..."]}'


@dataclass(frozen=True)
class Question:
    question: str
    answers: list[str]
    passages: list[str]

    @property
    def text(self) -> str:
        """The passages as one document, a paragraph each."""
        return "\n\n".join(self.passages)


def questions_file(split: str) -> Path:
    """A split of the question set, which has no public download."""
    path = Path(os.environ.get("SENTPRUNE_DATA", ""), NAME, f"{split}.jsonl.gz")
    if not path.is_file():
        raise SentpruneError(
            f"This needs {NAME}/{split}.jsonl.gz, which cannot be downloaded. Set SENTPRUNE_DATA "
            f"to the folder that holds it, or name a file with lines like {_EXAMPLE}."
        )
    return path


def read_questions(path: Path, *, encoding: str | None = None) -> list[Question]:
    with open_text(path, encoding) as file:
        questions = [
            _question(line, f"{path}, line {number}")
            for number, line in enumerate(file, 1)
            if line.strip()
        ]
    if not questions:
        raise SentpruneError(f"{path} has no questions. Give lines like {_EXAMPLE}.")
    return questions


def _question(line: str, where: str) -> Question:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    match record:
        case {"question": question, "answers": [_, *_] as answers, "passages": [_, *_] as passages}:
            if all(isinstance(s, str) and s.strip() for s in (question, *answers, *passages)):
                return Question(question, list(answers), list(passages))
    raise SentpruneError(f"{where} is not a question. Write one a line, as in {_EXAMPLE}.")
