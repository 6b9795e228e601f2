"""Getting from one token to another, along the sentence or through its tree."""

from sentprune.syntax.sentence import NO_HEAD, Sentence, Token

_EDGE = Token(NO_HEAD, "^", 0, 0, NO_HEAD, "^", "^")


def token_at(sentence: Sentence, index: int) -> Token:
    """The token, or a stand-in for what lies beyond the sentence's ends or above its root."""
    return sentence[index] if 0 <= index < len(sentence) else _EDGE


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
