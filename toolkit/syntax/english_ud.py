"""Converting the ClearNLP trees of spaCy's English models to Universal Dependencies.

The schemes differ in what leads: UD puts a preposition under its noun, a copula under its
predicate and every conjunct under the first. A name stays a compound under its last word, where
UD has `flat` under the first, so that a first name can be dropped and a surname kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sentprune.syntax.sentence import NO_HEAD

_RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "nmod": "compound",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "relcl": "acl:relcl",
}
_PREPOSITIONAL = ("prep", "agent", "dative", "pcomp")
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "DET")
_VERBAL = ("VERB", "AUX")
_PHRASE = "prepositional phrase"  # becomes obl or nmod once its head is settled
_CLAUSE = "prepositional clause"  # likewise advcl or acl
_CONTEXTUAL = (_PHRASE, _CLAUSE, "prep", "agent", "npadvmod", "aux", "quantmod", "relcl")


@dataclass
class ParsedWord:
    """What the conversion reads of a word, and its head and label, which it rewrites."""

    head: int
    label: str
    upos: str
    xpos: str
    lemma: str


def convert(nodes: Sequence[ParsedWord]) -> None:
    """Rewrite the heads and labels of `nodes` in place."""
    tree = _Tree(nodes)
    for step in (_lower_preposition, _lower_copula, _flatten_coordination):
        for index in tree.heads_bottom_up():
            step(tree, index)
    labels = [_universal_label(tree, index) for index in range(len(nodes))]
    for node, label in zip(nodes, labels, strict=True):
        node.label = label


class _Tree:
    def __init__(self, nodes: Sequence[ParsedWord]) -> None:
        self.nodes = nodes
        self._children: dict[int, set[int]] = {i: set() for i in range(NO_HEAD, len(nodes))}
        for index, node in enumerate(nodes):
            self._children[node.head].add(index)

    def children(self, index: int, *labels: str) -> list[int]:
        if not self._children[index]:
            return []
        found = sorted(self._children[index])
        return [child for child in found if self.nodes[child].label in labels] if labels else found

    def heads_bottom_up(self) -> list[int]:
        order = self.children(NO_HEAD)
        for index in order:
            order.extend(self._children[index])
        return [index for index in reversed(order) if self._children[index]]

    def attach(self, index: int, head: int, label: str | None = None) -> None:
        node = self.nodes[index]
        self._children[node.head].remove(index)
        self._children[head].add(index)
        node.head, node.label = head, label or node.label

    def promote(self, child: int, label: str, old_head_label: str) -> None:
        """Put `child` in its head's place, with the head and all its other children under it."""
        old = self.nodes[child].head
        self.attach(child, self.nodes[old].head, label)
        for other in self.children(old):
            self.attach(other, child)
        self.attach(old, child, old_head_label)


def _lower_preposition(tree: _Tree, index: int) -> None:
    node = tree.nodes[index]
    prepositional = node.label in _PREPOSITIONAL
    objects = tree.children(index, "pobj")
    clauses = [c for c in tree.children(index, "pcomp") if tree.nodes[c].xpos not in ("IN", "TO")]
    # "according to X", "out of X": the inner preposition has already gone under X.
    inner = [c for c in tree.children(index, _PHRASE, _CLAUSE) if c > index]
    is_preposition = node.label in ("prep", "agent") or (prepositional and node.xpos == "IN")
    if not (objects or clauses or (inner and is_preposition)):
        return
    noun = (objects or clauses or inner)[0]
    is_clause = tree.nodes[noun].label == _CLAUSE or (
        not objects and bool(clauses) and tree.nodes[noun].upos in _VERBAL
    )
    label = (_CLAUSE if is_clause else _PHRASE) if prepositional else node.label
    if node.label == "agent":
        label = "obl:agent"
    tree.promote(noun, label, "mark" if is_clause else "case")
    for part in tree.children(noun, "case", "mark", "pcomp"):
        if part == index + 1 and tree.nodes[part].xpos in ("IN", "TO"):
            tree.attach(part, index, "fixed")
    before = index - 1
    if before in tree.children(noun, "amod") and tree.nodes[before].lemma in ("such", "due"):
        tree.attach(before, noun, node.label)
        tree.attach(index, before, "fixed")


def _lower_copula(tree: _Tree, index: int) -> None:
    node = tree.nodes[index]
    if node.lemma != "be" or node.label in ("aux", "auxpass"):
        return
    if tree.children(index, "expl"):
        for subject in tree.children(index, "attr"):
            tree.nodes[subject].label = "nsubj"
        return
    predicates = tree.children(index, "attr", "acomp")
    if not predicates and not tree.children(index, "ccomp", "xcomp"):
        after = [c for c in tree.children(index, _PHRASE, "advmod") if c > index]
        phrases = [c for c in after if tree.nodes[c].label == _PHRASE]
        predicates = phrases[:1] or after[-1:]
    if predicates:
        tree.promote(predicates[0], node.label, "cop")


def _flatten_coordination(tree: _Tree, index: int) -> None:
    conjuncts = tree.children(index, "conj")
    for word in tree.children(index, "cc"):
        following = [conjunct for conjunct in conjuncts if conjunct > word > index]
        if following:
            tree.attach(word, following[0])
    node = tree.nodes[index]
    # "is red and runs" joins clauses: a conjunct's own predicates do not join an outer list.
    if node.label == "conj" and not tree.children(index, "cop"):
        for conjunct in conjuncts:
            tree.attach(conjunct, node.head)


def _universal_label(tree: _Tree, index: int) -> str:
    node = tree.nodes[index]
    if node.head == NO_HEAD:
        return "root"
    if node.label not in _CONTEXTUAL:
        return _RENAMED.get(node.label, node.label)
    head = tree.nodes[node.head]
    copulas = tree.children(node.head, "cop")
    under_noun = head.upos in _NOMINAL and not (copulas and index < copulas[0])
    if node.label in (_PHRASE, "prep", "agent"):
        return "nmod" if under_noun else "obl"
    if node.label == _CLAUSE:
        return "acl" if under_noun else "advcl"
    if node.label == "npadvmod":
        return "nmod:unmarked" if under_noun else "obl:unmarked"
    if node.label == "aux" and node.xpos == "TO":
        return "mark"
    if node.label == "quantmod":
        return "compound" if node.upos in ("NUM", "SYM") else "advmod"
    if node.label == "relcl" and tree.children(index, "aux") and _is_infinitive(tree, index):
        return "acl"
    return _RENAMED.get(node.label, node.label)


def _is_infinitive(tree: _Tree, index: int) -> bool:
    return any(tree.nodes[child].xpos == "TO" for child in tree.children(index, "aux"))
