"""The command line's entry points, and how errors and warnings reach the user."""

import gc
import os
import signal
import sys
import threading
import warnings

from sentprune.cli.app import app
from sentprune.errors import SentpruneError, SentpruneWarning
from sentprune.storage.cache import cache_root

BAD_INPUT = 2
_SIGNALLED = 128
_CLEAN_UP_SECONDS = 5


class _Terminated(BaseException):
    """Unwinds the program as Ctrl-C does, so that workers end and temporary files are removed."""


def _terminate(number: int, _frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a repeat must not interrupt the cleaning up
    last_resort = threading.Timer(_CLEAN_UP_SECONDS, os._exit, [_SIGNALLED + number])
    last_resort.daemon = True
    last_resort.start()
    raise _Terminated(_SIGNALLED + number)


def _tell(kind: str, message: object) -> None:
    line = " ".join(str(message).split())
    print(f"{kind}: {''.join(c if c.isprintable() else '?' for c in line)}", file=sys.stderr)


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", SentpruneWarning)
        warnings.showwarning = lambda message, *_, **__: _tell("warning", message)
        try:
            app(arguments, prog_name="sentprune")
        except SystemExit as stop:
            return int(stop.code or 0)
        except (SentpruneError, OSError) as error:
            _tell("error", error)
            return BAD_INPUT
    return 0


def main(*command: str) -> None:
    """Set up the process, run `command` with the process's arguments, and exit."""
    # Work is spread over processes; BLAS threads on top of them only compete.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Else matplotlib makes two folders of its own in the user's home.
    os.environ.setdefault("MPLCONFIGDIR", str(cache_root() / "matplotlib"))
    # At the default of 700, collecting takes a tenth of the time, on imports and tokens alike.
    gc.set_threshold(50_000)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    for number in signal.Signals:
        # One that is ignored, as under nohup, stays so.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    try:
        status = run([*command, *sys.argv[1:]])
    except _Terminated as stop:
        (status,) = stop.args
    gc.freeze()  # else Python searches the models for garbage on its way out
    sys.exit(status)


def bench_main() -> None:
    main("bench")


def compress_main() -> None:
    main("compress")
