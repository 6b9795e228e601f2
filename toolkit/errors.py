"""What sentprune raises and warns about when the input, not the code, is at fault."""

import difflib
import importlib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import ModuleType


class SentpruneError(Exception):
    """Bad input. The message is one line that gives the cause and the fix.

    >>> import sentprune
    >>> try:
    ...     sentprune.Compressor.load("no-such-model")
    ... except sentprune.SentpruneError as error:
    ...     "no-such-model" in str(error)
    True
    """


class SentpruneWarning(UserWarning):
    """The work went on, but not quite as asked: a budget was missed, for example.

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=SentpruneWarning):
    ...     warn("The text is still too long.")
    Traceback (most recent call last):
    sentprune.errors.SentpruneWarning: The text is still too long.
    """


_collected: ContextVar[list[str]] = ContextVar("collected")


def warn(message: str) -> None:
    if (messages := _collected.get(None)) is not None:
        messages.append(message)
    else:
        warnings.warn(message, SentpruneWarning, stacklevel=2)


@contextmanager
def collecting_warnings(messages: list[str]) -> Iterator[None]:
    """Have `warn` add to `messages`. Unlike `catch_warnings`, this leaves other threads alone."""
    token = _collected.set(messages)
    try:
        yield
    finally:
        _collected.reset(token)


def unknown_name(what: str, name: str, known: Iterable[str], fix: str = "") -> SentpruneError:
    """The error for a name that is not among `known`; `fix` names another way out."""
    names = list(known)
    close = difflib.get_close_matches(name, names, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    choices = ", ".join(names) + (f"; or {fix}" if fix else "")
    return SentpruneError(f"Unknown {what} {name!r}.{guess} Choose from: {choices}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that only an optional extra installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise SentpruneError(
            f"This needs {error.name}, which is not installed. "
            f'In a clone of sentprune, run: pip install ".[{extra}]"'
        ) from error


def check_version(where: object, what: str, found: int, supported: int) -> None:
    """Refuse a stored format that a later release wrote."""
    if found > supported:
        raise SentpruneError(
            f"{where} has {what} format {found}, and this sentprune reads up to {supported}. "
            "Upgrade sentprune."
        )
