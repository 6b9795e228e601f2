"""The formats that are declared to be sentences: one a line, and CoNLL-U."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sentprune.compressors.passage import Passage
from sentprune.documents.block import Block, joined, verbatim
from sentprune.documents.markup import find_markup
from sentprune.syntax.conllu import parse_conllu


def read_lines(lines: Iterable[str], name: str) -> Iterator[Block]:
    for number, line in enumerate(lines, 1):
        end = len(line.rstrip())
        start = end - len(line.strip())
        sentence = sentence_passage(line[start:end], f"{name}, line {number}")
        yield joined([Block(line[:start]), verbatim(sentence), Block(line[end:])])


def read_trees(lines: Iterable[str], name: str, language: str) -> Iterator[Block]:
    """Here the document is the trees' text, a sentence a line, without the annotation."""
    for number, tree in enumerate(parse_conllu(lines, name, language), 1):
        sentence = replace(sentence_passage(tree.text, f"{name}, sentence {number}"), tree=tree)
        yield joined([verbatim(sentence), Block("\n")])


def sentence_passage(text: str, where: str) -> Passage:
    """Text that is declared to be one sentence. Its markup stays."""
    markup = find_markup(text)
    return Passage(text, where, one_sentence=True, atoms=markup, pinned=markup)
