"""Models and tokenisers that come from Hugging Face's hub, or from a folder in their place."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sentprune.errors import SentpruneError


@contextmanager
def loading_from_hub(name: str | Path, file: str, what: str) -> Iterator[None]:
    """Announce a download unless `file` of `name` is at hand, and explain a failure to load it.

    A path that does not exist is refused, so that it is never sent to the hub as a name.
    """
    import huggingface_hub

    is_local = Path(name).exists()
    if not is_local:
        if isinstance(name, Path) or not _is_hub_name(name):
            raise SentpruneError(f"The {what} {name} does not exist. Check the path.")
        if not huggingface_hub.try_to_load_from_cache(name, file):
            print(f"Downloading {name}, once, from huggingface.co", file=sys.stderr)
    try:
        yield
    except SentpruneError:
        raise
    except Exception as error:  # the hub's libraries have no common class for a failure
        raise SentpruneError(
            f"{name} is not a {what} that can be loaded. Give one that was saved with its {file}."
            if is_local
            else f"Could not load the {what} {name} from huggingface.co ({type(error).__name__}). "
            f"Check the connection, and that a model of this name has a {file}."
        ) from error


def _is_hub_name(name: str) -> bool:
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    try:
        validate_repo_id(name)
    except ValueError:
        return False
    return not name.endswith(".json")
