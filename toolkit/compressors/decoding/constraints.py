"""Which sets of words are allowed, stated on a tree of the sentence's words."""

from dataclasses import dataclass

from sentprune.syntax.sentence import NO_HEAD
from sentprune.text.words import Words

Need = tuple[int, int]
"""Two tokens: while the first stays, so does the second."""

Fines = dict[tuple[int, int], float]
"""For pairs of words, what it costs to keep the first without the second."""

MAX_PROMOTIONS = 3
"""How many heirs one path from the root may hold; this keeps the search polynomial."""


@dataclass(frozen=True)
class Heir:
    """A child that may take the place of its dropped head."""

    word: int
    links: frozenset[int] = frozenset()
    """Its own children that tied it to the head, and go with it: "and", "that", "of"."""
    inherited: frozenset[int] = frozenset()
    """The head's children that stay, as the heir's."""
    only_as_root: bool = False


@dataclass
class Constraints:
    """A word stays only if its head does, or if it is that head's heir or is inherited by it."""

    heads: list[int]
    required: set[int]
    """Words whose place must be filled, by themselves or an heir, while their head's is."""
    heirs: dict[int, list[Heir]]
    pinned: set[int]

    @classmethod
    def of_tree(cls, words: Words) -> "Constraints":
        """The bare tree: each word under the nearest word above it, none of them required."""
        sentence = words.sentence
        heads = []
        for index, word in enumerate(words):
            above = word.head.head
            while above != NO_HEAD and (
                words.of_token[above] in (None, index)
                or sentence.depths[words[words.of_token[above] or 0].head.index]
                >= sentence.depths[word.head.index]
            ):
                above = sentence[above].head
            heads.append(NO_HEAD if above == NO_HEAD else words.of_token[above] or 0)
        root = heads.index(NO_HEAD)
        heads = [root if head == NO_HEAD and i != root else head for i, head in enumerate(heads)]
        return cls(heads, set(), {}, set())

    def path(self, word: int) -> list[int]:
        """From `word` up to the root."""
        path = [word]
        while self.heads[path[-1]] != NO_HEAD:
            path.append(self.heads[path[-1]])
        return path

    def hang(self, word: int, under: int) -> None:
        """Let `word` stay only with `under`; unlike `bind`, this leaves `under` free to go.

        That takes an optional `word` whose head is also above `under`. Otherwise they are bound.
        """
        head, above = self.heads[word], self.path(under)
        if head == under:
            return
        if word in self.required or word in above or head not in above:
            self.bind(word, under)
            return
        for each in above[: above.index(head)]:
            self.heirs.pop(each, None)
        rivals = self.heirs.get(head, [])
        rivals[:] = [heir for heir in rivals if heir.word not in (word, *above)]
        self.heads[word] = under

    def bind(self, word: int, needed: int) -> None:
        """Guarantee that `needed` stays whenever `word` does, however the two are related."""
        up, down = self.path(word), self.path(needed)
        joint = next(each for each in up if each in down)
        below_joint = down[: down.index(joint)]
        self.required.update(below_joint)
        for each in (*up[1 : up.index(joint) + 1], *below_joint):
            self.heirs.pop(each, None)
        if word == joint != needed:  # an heir would inherit the meaning without its qualifier
            self.heirs.pop(word, None)
        rivals = self.heirs.get(self.heads[joint], [])
        rivals[:] = [heir for heir in rivals if heir.links.isdisjoint(below_joint)]
