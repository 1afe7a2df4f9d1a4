import itertools
from collections import namedtuple

import pytest
from hypothesis import settings

from citebrief import Document, Index
from citebrief.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

Outcome = namedtuple("Outcome", ["code", "out", "err"])


@pytest.fixture(autouse=True)
def private_indexes(tmp_path_factory, monkeypatch):
    """Indexes go to a directory of the test's own. Models stay in the real cache, to be fetched only once."""
    monkeypatch.setenv("CITEBRIEF_INDEXES", str(tmp_path_factory.mktemp("indexes")))


@pytest.fixture
def citebrief(capsys):
    """Run the command line in this process."""

    def command(*arguments):
        return Outcome(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return command


@pytest.fixture
def index_of(tmp_path):
    """Build an index of Documents, and of texts named by keyword."""
    numbers = itertools.count()

    def build(*documents, **texts):
        named = [Document(name, text) for name, text in texts.items()]
        return Index.build(tmp_path / f"index{next(numbers)}", [*documents, *named])

    return build
