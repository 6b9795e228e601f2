"""The formats that give one line for each sentence: a sentence a line, and CoNLL-U."""

from collections.abc import Iterable, Iterator

from sentprune.compressors.passage import Passage
from sentprune.documents.block import Block, framed


def read_lines(lines: Iterable[str], name: str) -> Iterator[Block]:
    for number, line in enumerate(lines, 1):
        end = len(line.rstrip())
        start = end - len(line.strip())
        passage = Passage(line[start:end], f"{name}, line {number}", one_sentence=True)
        yield framed(line[:start], passage, line[end:])


def read_trees(lines: Iterable[str], name: str, language: str) -> Iterator[Block]:
    """Here the document is the trees' text, a sentence a line, without the annotation."""
    from sentprune.syntax.conllu import parse_conllu

    for number, tree in enumerate(parse_conllu(lines, name, language), 1):
        passage = Passage(tree.text, f"{name}, sentence {number}", one_sentence=True, tree=tree)
        yield framed("", passage, "\n")
