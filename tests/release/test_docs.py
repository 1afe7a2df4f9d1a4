"""The examples in the README and the manual run as they stand."""

import json
import re
import shlex
import sys
from pathlib import Path

import click
import pytest

from citebrief.cli.main import cli

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
NOTES = {
    "billing": "I was charged twice for the invoice, and would like a refund of the payment.",
    "login": "My password was rejected, and the reset link for my account has expired.",
    "harbour": "The dredger was sold after an engine failure, and the harbour silted up.",
}


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands_in(page):
    lines = (line.removeprefix("$ ") for block in blocks(page, "sh|console") for line in block.splitlines())
    for line in lines:
        if re.match(r"(\.venv/bin/)?citebrief ", line):
            yield shlex.split(line.split(" > ")[0], comments=True)[1:]


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """The files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for folder in ("notes", "reports", "tickets", "papers"):
        Path(folder).mkdir()
        for name, text in NOTES.items():
            for n, day in enumerate(["Monday", "Tuesday", "Friday"]):
                Path(folder, f"{name}{n}.txt").write_text(f"{text} That was on {day}.")
    Path("qfs/mediqa").mkdir(parents=True)
    Path("qfs/mediqa/a.docs.jsonl").write_text(f'{{"id": "a", "text": "{NOTES["harbour"]} It cost 4 euros."}}')
    topic = '{"id": "1", "query": "dredger", "doc_ids": ["a"], "references": ["The dredger was sold."], "words": 20}'
    Path("qfs/mediqa/a.topics.jsonl").write_text(topic)
    yield
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page, workplace, capsys):
    for block in blocks(page, "python"):
        if module := re.match(r"# (\w+\.py)\n", block):
            Path(module[1]).write_text(block)
        else:
            exec(block, {})
    assert "Traceback" not in capsys.readouterr().err


@each_page
def test_commands_in_examples_are_understood(page):
    for words in commands_in(page):
        command = cli
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        known = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if re.fullmatch(r"--?[a-z-]+", word)} <= known


def names_in_code(markdown):
    """The whole commands and flags in a page's listings and code spans. Prose has "table" and "map" by chance."""
    code = " ".join(match[2] for match in re.finditer(r"(```|`)(.+?)\1", markdown, re.DOTALL))
    return set(re.findall(r"[\w-]+", code))


def test_a_flag_is_not_found_inside_a_longer_one_or_in_prose():
    page = "A table of `--allow PATH`, and\n```sh\ncitebrief ask --server-model x\n```\nthe map."
    assert names_in_code(page) == {"--allow", "PATH", "sh", "citebrief", "ask", "--server-model", "x"}


def test_every_command_and_flag_is_in_the_manual():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    manual = set().union(*(names_in_code(page.read_text(encoding="utf-8")) for page in pages))
    commands, missing = list(cli.commands.values()), set()
    for command in commands:
        commands += getattr(command, "commands", {}).values()
        options = [option.opts for option in command.params if isinstance(option, click.Option)]
        missing |= {names[-1] for names in [[command.name], *options] if manual.isdisjoint(names)}
    assert not missing


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_demo_answers_from_the_manual(citebrief, monkeypatch):
    monkeypatch.chdir(ROOT)
    (demo,) = re.findall(r"\$\(BIN\)/citebrief (.*)", Path("Makefile").read_text())
    code, out, _ = citebrief(*shlex.split(demo), "--model", "none", "--json")
    opening = json.loads(out)["sentences"][0]
    assert code == 0 and "entailment model" in opening["text"]
