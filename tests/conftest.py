import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from sentprune.cli.app import run
from sentprune.syntax.parser import load_parser

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def assert_refused(self, *words):
        assert self.status == 2, self
        assert self.err.splitlines()[-1].startswith("error: "), self.err
        for word in words:
            assert word in self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a real command line in this process."""

    def invoke(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def parser():
    return load_parser()


@pytest.fixture(scope="session")
def corpora():
    """The folder of corpora; tests that need it are skipped where there is none."""
    folder = os.environ.get("SENTPRUNE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SENTPRUNE_DATA names no folder of corpora")
    return Path(folder)
