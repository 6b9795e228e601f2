"""The way from one token to another through the tree."""

from sentprune.syntax.sentence import Sentence


def route(sentence: Sentence, source: int, target: int) -> tuple[list[int], list[int]]:
    """The tokens whose arcs are climbed from `source`, then those descended to `target`."""
    tokens, depths = sentence.tokens, sentence.depths
    up, down = [], []
    while source != target:
        if depths[source] >= depths[target]:
            up.append(source)
            source = tokens[source].head
        else:
            down.append(target)
            target = tokens[target].head
    return up, down[::-1]


def label_path(sentence: Sentence, source: int, target: int) -> str:
    """The relations on the way, with their directions: `↑conj↓nsubj`."""
    up, down = route(sentence, source, target)
    return "".join(
        [f"↑{sentence[index].deprel}" for index in up]
        + [f"↓{sentence[index].deprel}" for index in down]
    )
