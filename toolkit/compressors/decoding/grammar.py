"""What a grammatical sentence cannot do without, read off its dependency tree."""

from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Constraints, Heir
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import Lexicon, load_lexicon
from sentprune.text.words import Words

_SUBJECTS = ("nsubj", "csubj", "expl")
_OBJECTS = ("obj", "iobj", "ccomp", "xcomp")
_ALWAYS_REQUIRED = {*_SUBJECTS, *_OBJECTS, "aux", "cop", "case", "fixed", "goeswith", "clf"}
_FRAME = (*_SUBJECTS, "aux", "cop", "mark", "case", "cc")
_NOUNS = ("NOUN", "PROPN", "PRON", "NUM")
_TIMES = ("DATE", "TIME")


def grammar_of(words: Words) -> Constraints:
    constraints = Constraints.of_tree(words)
    reader = _Reader(words.sentence, load_lexicon(words.sentence.language))
    of_token = words.of_token
    for index, word in enumerate(words):
        heirs = [
            Heir(
                of_token[heir.index] or 0,
                frozenset(of_token[token.index] or 0 for token in links),
                frozenset(of_token[token.index] or 0 for token in inherited),
                only_as_root,
            )
            for heir, links, inherited, only_as_root in reader.heirs(word.head)
            if _are_own_words(words, [heir, *links, *inherited])
        ]
        if heirs := [heir for heir in heirs if constraints.heads[heir.word] == index]:
            constraints.heirs[index] = heirs
    for token in words.sentence:
        own, above = of_token[token.index], of_token[token.head]
        if token.head == NO_HEAD or own is None or above is None or own == above:
            continue
        if reader.is_required(token):
            if constraints.heads[own] == above:
                constraints.required.add(own)
            else:
                constraints.bind(above, own)
    for first, second, is_hung in reader.pairs():
        one, other = of_token[first.index], of_token[second.index]
        if one is not None and other is not None:
            (constraints.hang if is_hung else constraints.bind)(one, other)
    return constraints


def _are_own_words(words: Words, tokens: list[Token]) -> bool:
    """Whether no token shares a word with one in another role, as in "that's"."""
    found = [words.of_token[token.index] for token in tokens]
    return all(
        word is not None and (words[word].head is token or words[word].head in tokens[1:])
        for word, token in zip(found, tokens, strict=True)
    )


class _Reader:
    def __init__(self, sentence: Sentence, lexicon: Lexicon) -> None:
        self._sentence, self._lexicon = sentence, lexicon
        self._dependents = sentence.dependents

    def is_required(self, token: Token) -> bool:
        """Whether the head of `token` is ungrammatical, or another word, without it."""
        head, lexicon = self._sentence[token.head], self._lexicon
        if token.relation in _ALWAYS_REQUIRED or token.deprel == "compound:prt":
            return True
        if self._is_name_part(token, head) or self._opens_clause(token):
            return True
        match token.relation:
            case "mark":
                follows_verb = head.relation == "ccomp" and token.index == head.head + 1
                return not (follows_verb and token in lexicon.complementisers and token.xpos)
            case "det":
                return not (
                    token in lexicon.optional_determiners and self._stands_bare(head, token)
                )
            case "cc":
                return head.relation == "conj" and token.deprel == "cc"
            case "nummod" | "compound" if token.upos in ("NUM", "SYM"):
                return self._needs_number(head, token)
            case "conj":
                return self._needs_conjunct(head, token)
            case "flat":
                return head.entity[2:] not in ("PER", "PERSON")
            case "nmod" if token.deprel == "nmod:poss":
                return not self._stands_bare(head, token)
            case "obl" | "nmod" | "acl" | "advcl" | "advmod" if token.index > head.index:
                return self._is_complement(head, token)
        return False

    def _is_name_part(self, token: Token, head: Token) -> bool:
        kind = token.entity[2:]
        if kind not in ("GPE", "LOC", "ORG", "FAC", "EVENT", "WORK_OF_ART", "NORP", "LAW"):
            return False
        first, last = sorted((token.index, head.index))
        return all(
            each.entity == f"I-{kind}" for each in self._sentence.tokens[first + 1 : last + 1]
        )

    def _opens_clause(self, token: Token) -> bool:
        """A question word or relative pronoun, with the phrase around it: "in which"."""
        if token.index > token.head or token.relation in ("advcl", "ccomp", "parataxis"):
            return False
        return any(_is_wh_word(each) for each in (token, *self._dependents(token.index)))

    def _stands_bare(self, noun: Token, without: Token) -> bool:
        others = [t for t in self._dependents(noun.index, "det") if t is not without]
        return bool(others) or noun.has("Number", "Plur") or noun.upos == "PROPN"

    def _needs_number(self, head: Token, number: Token) -> bool:
        if head.upos in ("NUM", "SYM") or head in self._lexicon.units:
            return number.index < head.index or head.upos == "SYM"
        if number.index > head.index:
            return number.index == head.index + 1
        return not self._stands_bare(head, number)

    def _needs_conjunct(self, first: Token, conjunct: Token) -> bool:
        if conjunct is not self._dependents(first.index, "conj")[-1]:
            return False
        if any(
            case in self._lexicon.pairing_words for case in self._dependents(first.index, "case")
        ):
            return True
        if first.relation != "nsubj" or first.has("Number", "Plur"):
            return False
        verb = next(iter(self._dependents(first.head, "aux", "cop")), self._sentence[first.head])
        return verb.xpos == "VBP" or verb.text == "were" or verb.has("Number", "Plur")

    def _is_complement(self, head: Token, phrase: Token) -> bool:
        """Whether `phrase`, to the right of `head`, completes it."""
        sentence, lexicon = self._sentence, self._lexicon
        start = sentence[sentence.subtrees[phrase.index][0]]
        between = sentence.tokens[head.index + 1 : start.index]
        if start.is_punct or any(token.deprel != "compound:prt" for token in between):
            return False
        if head.upos not in ("VERB", "AUX"):
            is_argument = phrase.relation == "acl" or start in lexicon.binding_prepositions
            return head in lexicon.needs_complement and (is_argument or head.upos in ("ADJ", "ADV"))
        if self._dependents(head.index, *_OBJECTS):
            return False
        if head.relation == "acl" and not self._dependents(head.index, *_SUBJECTS, "mark"):
            return True  # "a man found" says nothing
        if phrase.relation == "advcl" and start not in lexicon.binding_prepositions:
            return False
        is_passive = any(t.deprel.endswith(":pass") for t in self._dependents(head.index))
        if is_passive or not lexicon.complete_verbs:
            return start in lexicon.binding_prepositions
        return not (between or head in lexicon.complete_verbs or phrase.entity[2:] in _TIMES)

    def pairs(self) -> Iterator[tuple[Token, Token, bool]]:
        """Words that need one that is not their head, and whether it is a sibling."""
        for token in self._sentence:
            conjuncts = self._dependents(token.index, "conj")
            if not conjuncts:
                continue
            last = conjuncts[-1]
            if self._dependents(last.index, "cc"):
                # Without its last item, "A, B and C" would read "A, B".
                for middle in conjuncts[:-1]:
                    if not self._dependents(middle.index, "cc"):
                        yield middle, last, True
            for opener in self._dependents(token.index, "cc"):
                if opener.deprel == "cc:preconj":
                    yield opener, last, True

    def heirs(self, head: Token) -> Iterator[tuple[Token, list[Token], list[Token], bool]]:
        """Children that may replace `head`, their links, what they inherit, and if only as root."""
        dependents = self._dependents(head.index)
        conjunct_count = sum(token.relation == "conj" for token in dependents)
        for child in dependents:
            if child.relation not in ("ccomp", "parataxis", "conj", "appos", "nmod"):
                continue
            links = self._dependents(child.index, "cc", "mark")
            if child.relation != "nmod" and self._is_statement(child):
                yield child, links, [], True
            elif child.relation == "conj" and conjunct_count == 1 and self._is_like(head, child):
                own = {token.relation for token in self._dependents(child.index)} - {"cc"}
                if not own.isdisjoint(("aux", "cop")):
                    own |= {"aux", "cop"}
                shared = (*_FRAME, "det") if head.upos == child.upos == "NOUN" else _FRAME
                inherited = [
                    t for t in dependents if t.relation in shared and t.relation not in own
                ]
                yield child, self._dependents(child.index, "cc"), inherited, False
            elif child.relation == "appos" and child.upos == "PROPN" and head.upos == "NOUN":
                if child.index > head.index and head.has("Number", "Sing"):
                    yield child, [], self._dependents(head.index, *_FRAME), False
            elif child.deprel == "nmod" and self._is_partitive(head, child):
                cases = self._dependents(child.index, "case")
                yield child, cases, self._dependents(head.index, *_FRAME), False

    def _is_statement(self, clause: Token) -> bool:
        """Whether the clause could be a sentence: finite, with a subject, and no question."""
        dependents = self._dependents(clause.index)
        verbs = [clause, *(token for token in dependents if token.relation in ("aux", "cop"))]
        return (
            any(token.relation in _SUBJECTS for token in dependents)
            and any(
                v.has("VerbForm", "Fin") or v.xpos in ("MD", "VBD", "VBZ", "VBP") for v in verbs
            )
            and all(t in self._lexicon.complementisers for t in dependents if t.relation == "mark")
            and not any(self._opens_clause(token) for token in dependents)
        )

    def _is_like(self, first: Token, second: Token) -> bool:
        """Whether the second conjunct fits the frame of the first."""
        if self._dependents(second.index, *_SUBJECTS) or self._needs_conjunct(first, second):
            return False
        if first.upos in _NOUNS and second.upos in _NOUNS:
            same_number = first.has("Number", "Plur") == second.has("Number", "Plur")
            return same_number and not self._dependents(second.index, "cop")
        is_finite = second.xpos in ("VBD", "VBZ", "VBP")
        has_auxiliary = self._dependents(first.index, "aux", "cop")
        return first.tag == second.tag and not (is_finite and has_auxiliary)

    def _is_partitive(self, head: Token, whole: Token) -> bool:
        # As a subject or predicate, "one of the men" could not become plural.
        return (
            head in self._lexicon.partitives
            and head.relation in ("obj", "obl", "nmod")
            and not self._dependents(head.index, "cop")
            and self._is_complement_phrase(head, whole)
        )

    def _is_complement_phrase(self, head: Token, phrase: Token) -> bool:
        start = self._sentence[self._sentence.subtrees[phrase.index][0]]
        return start.index == head.index + 1 and start in self._lexicon.binding_prepositions


def _is_wh_word(token: Token) -> bool:
    return token.xpos.startswith("W") or (not token.xpos and token.has("PronType", "Int", "Rel"))
