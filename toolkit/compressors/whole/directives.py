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
_LIMITS = frozenset({"no", "never", "only"})
_ASKING_VERBS = frozenset({"need", "have", "want", "like"})
_READER = frozenset({"you", "your"})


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
    directs = _is_imperative(sentence, root) or _is_duty(sentence, root)
    found = [root.index] if directs or _opens_with_a_verb(sentence) else []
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
    if any(token.text.lower() == "please" for token in sentence.dependents(head.index)):
        return True
    if sentence.dependents(head.index, "nsubj", "csubj", "expl", "mark"):
        return False
    verb = next(iter(sentence.dependents(head.index, "aux", "cop")), head)
    is_bare = verb.tag == "VB" or (verb.tag == "VBP" and verb.lemma != "be")
    return is_bare or verb.has("Mood", "Imp")


def _opens_with_a_verb(sentence: Sentence) -> bool:
    """Taggers take the first word of "Answer in French" or "Group the results" for a noun."""
    first, second, *_ = sentence
    is_capital_noun = first.tag in ("NN", "NNP") and first.text.istitle()
    is_bare_root = first.index == sentence.root and first.tag == "NN" and not second.is_punct
    return is_capital_noun and (is_bare_root or second.upos == "DET")


def _is_duty(sentence: Sentence, head: Token) -> bool:
    """As in "must stay", "may not enter", "is forbidden", "You are" and "I want you to"."""
    helpers = sentence.dependents(head.index, "aux", "cop")
    lemmas = {token.lemma.lower() for token in helpers}
    if lemmas & _DUTY_MODALS:
        return True
    if [*helpers, head][0].tag == "VBD":
        return False  # what was once asked for is a report
    if "be" in lemmas and head.tag == "VBN":
        lemmas.add(head.lemma.lower())
    children = sentence.dependents(head.index)
    near = children + [token for child in children for token in sentence.dependents(child.index)]
    forms = {token.text.lower() for token in near}
    is_limited = bool(forms & _LIMITS) or any(token.has("Polarity", "Neg") for token in near)
    has_task = head.lemma in _ASKING_VERBS and bool(
        sentence.dependents(head.index, "xcomp", "ccomp")
    )
    return (
        bool(lemmas & _DUTY_WORDS)
        or (is_limited and bool(lemmas & _LEAVE_WORDS))
        or (has_task and bool(forms & _READER))
        or sentence[0].text.lower() in _READER
    )
