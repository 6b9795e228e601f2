"""Which tokens may be predicates or arguments, and the features that decide."""

from collections.abc import Iterator
from dataclasses import dataclass

from sentprune.roles.paths import label_path, route, token_at
from sentprune.roles.word_classes import WORD_CLASS
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token

# Taggers take many verbs for nouns and adjectives, so those are considered too.
_PREDICATE_TAGS = {"VERB", "AUX", "NOUN", "ADJ"}
_NEVER_ARGUMENTS = {"punct", "det", "case", "fixed", "flat", "goeswith"}
_SHARED_FROM_ABOVE = {"nsubj", "csubj", "obj", "iobj"}
_CORE = {"nsubj", "csubj", "obj", "iobj", "ccomp", "xcomp", "expl"}
_MAX_CLIMB = 4
_MAX_ARGUMENTS = 40


def possible_predicates(sentence: Sentence) -> list[int]:
    return [token.index for token in sentence if token.upos in _PREDICATE_TAGS]


def possible_arguments(sentence: Sentence, predicate: int) -> list[int]:
    """The predicate's dependents, its nearest ancestors, and what they may share with it."""
    found = list(sentence.children[predicate])
    below = sentence[predicate]
    # A copula's clause is its head's, so everything there is as near as a verb's own dependents.
    near = 2 if below.relation in ("cop", "aux") else 1
    for climbed in range(1, near + _MAX_CLIMB):
        if below.head == NO_HEAD:
            break
        found.append(below.head)
        found.extend(
            token.index
            for token in sentence.dependents(below.head)
            if token is not below and (climbed <= near or token.relation in _SHARED_FROM_ABOVE)
        )
        below = sentence[below.head]
    found = [index for index in found if sentence[index].relation not in _NEVER_ARGUMENTS]
    if len(found) > _MAX_ARGUMENTS:  # in a long list, each verb would weigh all the others
        found.sort(key=lambda i: (sentence[i].relation not in _CORE, abs(i - predicate)))
    return sorted(found[:_MAX_ARGUMENTS])


def _lemma(token: Token) -> str:
    return (token.lemma or token.text).lower()


def _words(sentence: Sentence, index: int, *relations: str) -> str:
    return "_".join(token.text.lower() for token in sentence.dependents(index, *relations)[:2])


def predicate_features(sentence: Sentence, index: int) -> list[str]:
    token = sentence[index]
    word, tag, relation = token.text.lower(), token.tag, token.deprel
    before, after, head = (token_at(sentence, i) for i in (index - 1, index + 1, token.head))
    return [
        "bias",
        f"word {word}",
        f"word,tag {word} {tag}",
        f"tag,relation {tag} {relation}",
        f"lemma,relation {_lemma(token)} {relation}",
        f"ending,tag {word[-3:]} {tag}",
        f"before {before.text.lower()} {tag}",
        f"after {after.text.lower()} {tag}",
        f"tags {before.tag} {tag} {after.tag}",
        f"lemma,after {_lemma(token)} {after.tag}",
        f"head {relation} {head.tag} {token.upos}",
        f"lemma,head {_lemma(token)} {relation} {head.tag}",
        *{f"child {child.deprel} {token.upos}" for child in sentence.dependents(index)},
    ]


@dataclass(frozen=True)
class _Clause:
    """What all of a predicate's possible arguments have in common."""

    verb: str
    voice: str
    frame: str
    has_subject: bool


def _clause(sentence: Sentence, predicate: Token) -> _Clause:
    top = predicate.head if predicate.relation in ("cop", "aux") else predicate.index
    children = sentence.dependents(top)
    particles = [child.text.lower() for child in children if child.deprel == "compound:prt"]
    auxiliaries = {_lemma(child) for child in children if child.relation == "aux"}
    passive = predicate.tag == "VBN" and ("have" not in auxiliaries or "be" in auxiliaries)
    core = [child.relation for child in children if child.relation in _CORE]
    return _Clause(
        "_".join([_lemma(predicate), *particles[:1]]),
        "passive" if passive else "active",
        "_".join(core[:4]),
        "nsubj" in core or "csubj" in core,
    )


def argument_features(sentence: Sentence, predicate: int) -> Iterator[tuple[int, list[str]]]:
    """Each possible argument of a predicate, with its features."""
    source = sentence[predicate]
    clause = _clause(sentence, source)
    verb, voice, frame = clause.verb, clause.voice, clause.frame
    for index in possible_arguments(sentence, predicate):
        token = sentence[index]
        up, down = route(sentence, predicate, index)
        path = label_path(sentence, predicate, index)
        side = "<" if index < predicate else ">"
        reach = f"{min(len(up), 2)}{len(down)}{side}"
        top = sentence[sentence[up[-1]].head] if up else source
        # A subject on the way up keeps a higher one from being shared.
        blocked = any(sentence.dependents(step, "nsubj", "csubj") for step in up[1:])
        open_slot = f"{clause.has_subject:d}{blocked:d}"
        word, tag, relation = _lemma(token), token.tag, token.deprel
        marker = _words(sentence, index, "case", "mark")
        kind = word if token.upos == "PRON" else token.upos
        word_class = WORD_CLASS.get(word, "")
        subtree = sentence.subtrees[index]
        first, last = sentence[subtree[0]], sentence[subtree[-1]]
        before, after = token_at(sentence, index - 1), token_at(sentence, index + 1)
        rivals = [t.index for t in sentence.dependents(top.index, token.relation)]
        rank = f"{min(rivals.index(index), 2)}/{min(len(rivals), 3)}" if down else ""
        distance = abs(index - predicate).bit_length()
        yield (
            index,
            [
                f"reach {reach} {distance}",
                f"path {path} {side}",
                f"path,voice {path} {voice} {open_slot}",
                f"path,form {path} {source.tag} {open_slot}",
                f"path,frame {path} {voice} {frame} {side}",
                f"path,tags {path} {tag} {source.tag}",
                f"path,kind {path} {kind} {voice}",
                f"path,rank {path} {rank} {side}",
                f"path,distance {path} {distance} {side}",
                f"path,marker {path} {marker} {voice}",
                f"path,word {path} {word}",
                f"path,top {path} {_lemma(top) if up else source.deprel}",
                f"path,siblings {path} {bool(sentence.dependents(top.index, 'obj'))} {open_slot}",
                f"path,linker {path} {_words(sentence, predicate, 'mark', 'aux')} {source.tag}",
                f"path,verb {path} {verb} {voice}",
                f"slot {reach} {relation} {voice} {open_slot}",
                f"slot,verb {side} {token.relation if down else 'head'} {verb} {voice}",
                f"verb {verb} {reach} {voice}",
                f"verb,frame {verb} {frame} {relation} {reach}",
                f"verb,marker {verb} {marker} {reach}",
                f"verb,kind {verb} {kind} {side}",
                f"verb,word {verb} {word}",
                f"class {word_class} {reach[:2]}",
                f"class,path {word_class} {path}",
                f"class,marker {word_class} {marker} {token.upos}",
                f"word {word}",
                f"word,reach {word} {reach}",
                f"word,marker {word} {marker}",
                f"ending {word[-3:]} {token.upos} {reach}",
                f"marker {marker} {reach}",
                f"marker,kind {marker} {kind} {reach}",
                f"marker,tag {marker} {tag} {relation}",
                f"first {first.text.lower()} {reach}",
                f"last {last.text.lower()} {reach}",
                f"edges {first.tag} {last.tag} {relation} {reach}",
                f"before {token_at(sentence, first.index - 1).tag} {relation} {reach}",
                f"after {token_at(sentence, last.index + 1).tag} {relation} {reach}",
                f"around {before.tag} {tag} {after.tag}",
                *{
                    f"child {child.deprel} {_lemma(child)} {reach}"
                    for child in sentence.dependents(index, "det", "amod", "advmod", "aux")
                },
            ],
        )
