"""Which dependents a word cannot do without."""

import re

from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import load_lexicon

SUBJECTS = ("nsubj", "csubj", "expl")
OBJECTS = ("obj", "iobj", "ccomp", "xcomp")
# `dep` marks a relation that the parser could not name, and so cannot vouch for.
_ALWAYS = {*SUBJECTS, *OBJECTS, "aux", "cop", "case", "fixed", "goeswith", "clf", "dep"}
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
PEOPLE = ("PER", "PERSON")
_NAMES = ("GPE", "LOC", "ORG", "FAC", "EVENT", "WORK_OF_ART", "NORP", "LAW", "PRODUCT", "MISC")


class Requirements:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._lexicon = sentence, load_lexicon(sentence.language)
        self._dependents = sentence.dependents

    def is_required(self, token: Token) -> bool:
        """Whether the head of `token` is ungrammatical, or another word, without it."""
        head, lexicon = self._sentence[token.head], self._lexicon
        if token.relation in ("xcomp", "ccomp") and self._is_adjunct(head, token):
            return False
        if token.relation in _ALWAYS or token.deprel == "compound:prt":
            return True
        if self._is_name_part(token, head) or self.opens_clause(token) or self._is_lost_verb(token):
            return True
        if token.xpos == "DT" and token.index < head.index and token.relation != "det":
            return True
        match token.relation:
            case "mark":
                return not self._is_optional_mark(head, token)
            case "det":
                return not (
                    token in lexicon.optional_determiners and self._stands_bare(head, token)
                )
            case "cc":
                is_inside = token.index > 0 and not self._sentence[token.index - 1].is_punct
                return token.deprel == "cc" and (head.relation == "conj" or is_inside)
            case "nummod" | "compound" if token.upos in ("NUM", "SYM"):
                return self._needs_number(head, token)
            case "conj":
                return self.needs_conjunct(head, token)
            case "flat":
                return head.entity[2:] not in PEOPLE
            case "nmod" if token.deprel == "nmod:poss":
                return (
                    token.upos == "PRON"
                    or head.upos == "PROPN"
                    or start_of(self._sentence, head) in self._lexicon.genitives
                    or any(map(self._identifies, self._dependents(head.index, "amod")))
                    or not self._stands_bare(head, token)
                )
            case "obl" | "nmod" | "acl" | "advcl" | "advmod" if token.index > head.index:
                return self._is_complement(head, token)
            case "amod" | "compound" | "advmod" | "obl" | "nmod":
                return self._is_needed_modifier(head, token)
        return False

    def opens_clause(self, token: Token) -> bool:
        """A question word or relative pronoun, with the phrase around it: "in which"."""
        if token.index > token.head or token.relation in ("advcl", "ccomp", "parataxis"):
            return False
        return any(is_wh_word(each) for each in (token, *self._dependents(token.index)))

    def needs_conjunct(self, first: Token, conjunct: Token) -> bool:
        """Whether a name, a question mark or a plural depends on the whole coordination."""
        if conjunct is not self._dependents(first.index, "conj")[-1]:
            return False
        if not self._dependents(first.index, *OBJECTS, "obl") and self._shares(first, conjunct):
            return True
        asks = first.head == NO_HEAD and self._sentence.tokens[-1].text == "?"
        if asks or start_of(self._sentence, conjunct).text == "&":
            return True
        if first.relation in ("amod", "compound"):
            return first.upos != "ADJ" or first in self._lexicon.identifying_adjectives
        if first.relation != "nsubj" or first.has("Number", "Plur"):
            return False
        before_verb = self._sentence.tokens[conjunct.index + 1 : first.head]
        if any(token in self._lexicon.floating_words for token in before_verb):
            return True
        verb = next(iter(self._dependents(first.head, "aux", "cop")), self._sentence[first.head])
        return verb.xpos == "VBP" or verb.text == "were" or verb.has("Number", "Plur")

    def _shares(self, first: Token, conjunct: Token) -> bool:
        """As in "has been or will be given" and "to download and print tickets"."""
        if first.upos != "VERB" or first in self._lexicon.complete_verbs:
            return first.upos == "AUX"
        is_next = start_of(self._sentence, conjunct).index == first.index + 1
        return (
            is_next and first.tag == conjunct.tag and bool(self._dependents(conjunct.index, "obj"))
        )

    def _is_adjunct(self, head: Token, clause: Token) -> bool:
        """Parsers call a purpose ("hired staff to cope") or a run-on clause a complement."""
        if not self._dependents(head.index, "obj") or head in self._lexicon.clause_verbs:
            return False
        if clause.index < head.index or not self._lexicon.clause_verbs:
            return False
        start = start_of(self._sentence, clause)
        return start.xpos == "TO" or start.is_punct or self._sentence[start.index - 1].is_punct

    def _is_optional_mark(self, clause: Token, mark: Token) -> bool:
        """As in "said (that) the bank closed": straight after the verb, and before the subject."""
        subjects = self._dependents(clause.index, *SUBJECTS)
        return (
            mark in self._lexicon.optional_complementisers
            and clause.relation == "ccomp"
            and self._sentence[clause.head] in self._lexicon.reporting_verbs
            and mark.index == clause.head + 1
            and any(
                start_of(self._sentence, subject).index == mark.index + 1 for subject in subjects
            )
        )

    def _is_name_part(self, token: Token, head: Token) -> bool:
        """Within a named entity or a run of capitals, but for a person's title and first name."""
        kind = head.entity[2:]
        first, last = sorted((token.index, head.index))
        span = self._sentence.tokens[first : last + 1]
        if kind in _NAMES and all(each.entity == f"I-{kind}" for each in span[1:]):
            return True
        if kind in PEOPLE or head.upos != "PROPN" or token.relation not in ("compound", "amod"):
            return False
        return all(each.text[0].isupper() for each in span) and not any(
            each in self._lexicon.titles for each in span[:-1]
        )

    def _is_lost_verb(self, token: Token) -> bool:
        """Under a bare noun as root, a verb is likely the main one that the parser missed."""
        head = self._sentence[token.head]
        if head.head != NO_HEAD or head.upos in ("VERB", "AUX") or token.upos != "VERB":
            return False
        return not self._dependents(head.index, "cop")

    def _stands_bare(self, noun: Token, without: Token) -> bool:
        others = [t for t in self._dependents(noun.index, "det") if t is not without]
        return bool(others) or noun.has("Number", "Plur") or noun.upos == "PROPN"

    def _needs_number(self, head: Token, number: Token) -> bool:
        if head.upos in ("NUM", "SYM") or head in self._lexicon.units:
            return number.index < head.index or head.upos == "SYM"
        if number.index > head.index:
            return number.index == head.index + 1
        return not self._stands_bare(head, number)

    def _is_needed_modifier(self, head: Token, modifier: Token) -> bool:
        """Left of its head: "the next day", "so far", "east of town", "days ago"."""
        lexicon = self._lexicon
        if modifier.index > head.index:
            return head.upos in ("DET", "PRON") and modifier.relation == "amod"  # "those present"
        following = self._sentence[modifier.index + 1]
        if modifier.relation in ("amod", "compound"):
            return (
                self._identifies(modifier)
                or head in lexicon.needs_modifier
                or head in lexicon.times
                or self._holds_phrase_up(head, modifier)
            )
        is_participle = head.upos == "VERB" and head.relation == "amod"
        is_added = head.relation in ("appos", "dep") or self._sentence[head.head].upos == "ADV"
        if modifier.relation == "advmod" and (is_participle or is_added):
            return True  # "a well used path", ", mostly children"
        if head.upos in ("ADJ", "ADV", "NUM") and modifier in lexicon.degree_words:
            return True
        if head in lexicon.units and not self._dependents(head.index, "nummod", "det", "case"):
            return True  # "just yards from home"
        if modifier in lexicon.linking_adverbs and modifier.index > 1:
            return True
        before_preposition = following.relation == "case" and following.head == head.index
        return head in lexicon.needs_modifier or (
            before_preposition and following in lexicon.binding_prepositions
        )

    def _identifies(self, adjective: Token) -> bool:
        return (
            adjective in self._lexicon.identifying_adjectives
            or adjective.has("Degree", "Sup")
            or any(t.has("Degree", "Sup") for t in self._dependents(adjective.index, "advmod"))
            or _ORDINAL.fullmatch(adjective.text) is not None
        )

    def _holds_phrase_up(self, head: Token, modifier: Token) -> bool:
        """As in "the top 10", "an extra five days" and "the author and critic Ann Lee"."""
        between = self._sentence.tokens[modifier.index : head.index]
        if modifier.relation == "compound" and any(token.text == "," for token in between):
            return True  # no compound spans a comma, so these are two phrases
        if head.upos == "PROPN" and head.relation == "conj":
            return modifier.upos == "NOUN" or modifier in self._lexicon.titles
        has_owner = bool(owners(self._sentence, modifier))
        is_opened = has_owner or start_of(self._sentence, modifier).relation == "det"
        if is_opened and not self._dependents(head.index, "det"):
            return head.upos == "NOUN"  # the article that the parser gave to the modifier
        if head.upos == "PROPN" and head.text[0].isupper():
            # "his aide Ann Lee", "of two years Ann Lee"
            is_introduced = any(
                t.relation == "det" or t.deprel == "nmod:poss" for t in self._dependents(head.index)
            )
            return is_introduced or (modifier.upos == "NOUN" and modifier.has("Number", "Plur"))
        is_one = head.upos == "NOUN" and not self._stands_bare(head, modifier)
        is_owned = bool(owners(self._sentence, head))
        if is_one and modifier.upos == "PROPN" and not is_owned:
            return True  # the name does an article's work: "near Bhatta village"
        articles = self._dependents(head.index, "det")
        is_indefinite = any(token.has("Definite", "Ind") for token in articles)
        return (
            bool(articles) if head.upos == "NUM" else is_indefinite and head.has("Number", "Plur")
        )

    def _is_complement(self, head: Token, phrase: Token) -> bool:
        """Whether `phrase`, to the right of `head`, completes it."""
        lexicon, start = self._lexicon, start_of(self._sentence, phrase)
        if start.is_punct:
            return False
        between = self._sentence.tokens[head.index + 1 : start.index]
        if head.upos not in ("VERB", "AUX"):
            return not between and self._completes_noun(head, phrase, start)
        if lexicon.verb_frames.has_phrase(head.lemma, start.text):
            return True
        is_adjacent = all(t.deprel == "compound:prt" or t in lexicon.times for t in between)
        if start in lexicon.particles and (
            phrase in lexicon.particles or all(t.upos == "PRON" for t in between)
        ):
            return True  # "held the party together", "ruled him out of the tour"
        if not is_adjacent or self._dependents(head.index, *OBJECTS):
            return False
        is_reduced = head.relation in ("acl", "advcl", "obl")
        if is_reduced and not self._dependents(head.index, *SUBJECTS, "mark"):
            return True  # "a man found" says nothing
        if phrase.relation == "advcl" and start not in lexicon.binding_prepositions:
            return False
        is_passive = any(t.deprel.endswith(":pass") for t in self._dependents(head.index))
        if not lexicon.complete_verbs:
            return start in lexicon.binding_prepositions
        if is_passive:
            return start in lexicon.binding_prepositions or head in lexicon.incomplete_passives
        if any(token.deprel == "compound:prt" for token in between):
            return head.relation == "acl" or start in lexicon.binding_prepositions
        return head.relation == "acl" or head not in lexicon.complete_verbs

    def _completes_noun(self, head: Token, phrase: Token, start: Token) -> bool:
        lexicon = self._lexicon
        if head in lexicon.needs_complement:
            is_argument = phrase.relation == "acl" or start in lexicon.binding_prepositions
            return is_argument or head.upos in ("ADJ", "ADV", "NUM")
        if (head.upos == "NOUN" or head in lexicon.titles) and self._comments(head, phrase):
            return True
        if start in lexicon.binding_prepositions and self._leans_forward(head):
            return True
        # "the heart of town": the article points at what the phrase names.
        is_definite = any(t.has("Definite", "Def") for t in self._dependents(head.index, "det"))
        is_named = start in lexicon.genitives or (head in lexicon.times and self._is_plain(head))
        return head.upos == "NOUN" and is_definite and is_named

    def _is_plain(self, noun: Token) -> bool:
        return not self._dependents(noun.index, "amod", "compound", "nummod")

    def _comments(self, noun: Token, phrase: Token) -> bool:
        """As in ", a move that will hurt" and "Miami, site of the games"."""
        if noun.relation == "appos" and phrase.relation == "acl":
            return True
        is_added = noun.relation in ("appos", "conj") and self._sentence[noun.head].upos == "PROPN"
        return is_added and not self._dependents(noun.index, "det", "compound", "amod")

    def _leans_forward(self, head: Token) -> bool:
        """As in ", complete with" and "in partnership with"."""
        if head.upos == "ADJ":
            return not self._dependents(head.index, "cop") and head.relation != "xcomp"
        before = [
            t for t in self._dependents(head.index) if t.index < head.index and not t.is_punct
        ]
        is_bare = [token.relation for token in before[-1:]] == ["case"]
        return is_bare and head.upos == "NOUN" and head.has("Number", "Sing")


def start_of(sentence: Sentence, phrase: Token) -> Token:
    return sentence[sentence.subtrees[phrase.index][0]]


def owners(sentence: Sentence, noun: Token) -> list[Token]:
    return [token for token in sentence.dependents(noun.index) if token.deprel == "nmod:poss"]


def is_finite(verb: Token) -> bool:
    return verb.xpos in ("MD", "VBD", "VBZ", "VBP") or verb.has("VerbForm", "Fin")


def is_wh_word(token: Token) -> bool:
    return token.xpos.startswith("W") or (not token.xpos and token.has("PronType", "Int", "Rel"))
