import itertools
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import settings

from citebrief import Document, Index
from citebrief.brief.writers import loading
from citebrief.cli.main import run
from citebrief.neural import chat
from citebrief.neural.converted import SMALL_INSTRUCTED

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

Outcome = namedtuple("Outcome", ["code", "out", "err"])
OF_THE_WRITER = [Path(__file__).parent / name for name in ("brief", "neural")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Outside the writer's own tests, the default writer is the small one. A subprocess must be given `--model`.

    A fixture would come too late for the fixtures of a wider scope.
    """
    with pytest.MonkeyPatch.context() as patch:
        if not any(map(item.path.is_relative_to, OF_THE_WRITER)):
            for module in (loading, chat):
                patch.setattr(module, "INSTRUCTED", SMALL_INSTRUCTED)
        return (yield)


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
