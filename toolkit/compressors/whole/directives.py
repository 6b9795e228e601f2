"""Instructions, prohibitions and questions, as the parse shows them, and what they cannot lose."""

import re

from sentprune.compressors.draft import Draft
from sentprune.syntax.sentence import Sentence, Token
from sentprune.text.words import Words

_QUESTION = re.compile(r"[?？؟][\W_]*$")
_TEMPLATE_MARKUP = re.compile(r"[$%#]?\{|<[/A-Za-z|]|%[\d(sd]|\$[A-Za-z_]\w*$")
_CLAUSES = ("conj", "parataxis", "ccomp", "advcl", "dep")
_ARGUMENTS = ("obj", "iobj", "xcomp", "ccomp", "conj")
# English has no mood for a duty; these words carry it.
_DUTY_MODALS = frozenset({"must", "shall", "should", "ought"})
_DUTY_WORDS = frozenset({"require", "forbid", "prohibit", "ban", "oblige"})
_LEAVE_WORDS = frozenset({"may", "can", "allow", "permit"})
_ASKING_VERBS = frozenset({"need", "have", "want", "like", "be"})


def reason_to_go_last(draft: Draft, words: Words | None) -> str | None:
    """What the sentence is, if a reader or a program acts on it."""
    if _QUESTION.search(draft.source):
        return "a question"
    if words and _directing_verbs(words.sentence):
        return "an instruction or prohibition"
    if any(
        _TEMPLATE_MARKUP.match(draft.source[a:b]) for a, b in draft.locate(draft.passage.pinned)
    ):
        return "a sentence with a placeholder or tag"
    return None


def skeleton(words: Words) -> set[int]:
    """The words that say what is asked for: each verb, the whole of what it acts on, any number."""
    sentence = words.sentence
    tokens = {token.index for token in sentence if token.upos == "NUM"}
    for verb in {sentence.root, *_directing_verbs(sentence)}:
        tokens.add(verb)
        for argument in sentence.dependents(verb, *_ARGUMENTS):
            tokens.update(sentence.subtrees[argument.index])
    return {word for token in tokens if (word := words.of_token[token]) is not None}


def _directing_verbs(sentence: Sentence) -> list[int]:
    """The main clause and those beside it, where they tell someone what to do or not to do."""
    root = sentence[sentence.root]
    found = [root.index] if _is_imperative(sentence, root) or _is_duty(sentence, root) else []
    for clause in sentence.dependents(root.index, *_CLAUSES):
        # After its head, a verb without a subject shares that head's: "They come and go."
        stands_alone = clause.index < root.index or clause.relation == "parataxis"
        is_beside = clause.relation in ("conj", "parataxis")
        if (stands_alone and _is_imperative(sentence, clause)) or (
            is_beside and _is_duty(sentence, clause)
        ):
            found.append(clause.index)
    return found


def _is_imperative(sentence: Sentence, head: Token) -> bool:
    if any(t.text.lower() == "please" for t in sentence.dependents(head.index)):
        return True
    if sentence.dependents(head.index, "nsubj", "csubj", "expl", "mark"):
        return False
    verb = next(iter(sentence.dependents(head.index, "aux", "cop")), head)
    return verb.has("Mood", "Imp") or verb.tag in ("VB", "VBP")


def _is_duty(sentence: Sentence, head: Token) -> bool:
    """As in "must stay", "may not enter", "is forbidden" and "you need to"."""
    helpers = sentence.dependents(head.index, "aux", "cop")
    lemmas = {token.lemma.lower() for token in helpers}
    if lemmas & _DUTY_MODALS:
        return True
    if any(token.tag in ("VBD", "VBN") for token in [*helpers, head][:1]):
        return False  # what was once asked for is a report
    if "be" in lemmas and head.tag == "VBN":
        lemmas.add(head.lemma.lower())
    near = [
        t for child in sentence.dependents(head.index) for t in sentence.dependents(child.index)
    ]
    is_negated = any(
        token.has("Polarity", "Neg") or token.text.lower() in ("no", "never", "only")
        for token in (*sentence.dependents(head.index), *near)
    )
    if lemmas & _DUTY_WORDS or (is_negated and lemmas & _LEAVE_WORDS):
        return True
    is_to_reader = any(
        token.text.lower() in ("you", "your") for token in (*sentence.dependents(head.index), *near)
    )
    has_task = bool(sentence.dependents(head.index, "xcomp", "ccomp"))
    return is_to_reader and ((has_task and head.lemma in _ASKING_VERBS) or "will" in lemmas)
