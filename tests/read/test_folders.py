import os
import sys
from types import SimpleNamespace

import pytest

from citebrief.errors import CitebriefError
from citebrief.read import clutter, discover, limits, read_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture
def root(tmp_path):
    names = ["a.txt", "B.PDF", "old/c.txt", "new/old/d.md", ".git/e.txt", ".f.txt", "~$g.docx", "h.txt~"]
    names += ["CVS/Entries", "CVS/Repository"]
    for name in names:
        path = tmp_path / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Some text.")
    return tmp_path / "docs"


@pytest.mark.parametrize(
    ("include", "exclude", "expected"),
    [
        ([], [], ["B.PDF", "a.txt", "new/old/d.md", "old/c.txt"]),
        (["*.pdf", "*.md"], [], ["B.PDF", "new/old/d.md"]),
        (["**/*.txt"], [], ["a.txt", "old/c.txt"]),
        (["new"], [], ["new/old/d.md"]),
        ([], ["old/"], ["B.PDF", "a.txt"]),
        ([], ["/old"], ["B.PDF", "a.txt", "new/old/d.md"]),
        ([], ["docs/new/*", "d*"], ["B.PDF", "a.txt", "old/c.txt"]),
        (["docs/*.txt"], ["c.txt"], ["a.txt"]),
    ],
)
def test_patterns(root, include, exclude, expected):
    listing = discover(root, include, exclude)
    assert ([file.id for file in listing.files], listing.skipped) == ([f"docs/{name}" for name in expected], [])


def test_roots(root):
    assert [file.id for file in discover(root / ".f.txt").files] == [".f.txt"]
    assert discover(root / "old" / "..").files == discover(root).files
    with pytest.raises(CitebriefError, match="no such file or folder"):
        discover(root / "gone")


@posix
def test_links_and_pipes(root):
    (root.parent / "outside.txt").write_text("Not in the folder.")
    for name, target in {"out.txt": "../outside.txt", "loop": ".", "self": "self", "copy.txt": "a.txt"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.txt")
    listing = discover(root)
    assert len(listing.files) == 4
    assert [skipped.path for skipped in listing.skipped] == ["docs/out.txt", "docs/pipe.txt", "docs/self"]


def test_an_unreadable_folder_is_named(root, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.endswith("new"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    listing = discover(root)
    assert (len(listing.files), listing.unreadable) == (3, ["docs/new/"])
    assert listing.skipped[0].reason == "cannot be opened: permission denied"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_give_printable_ids(root):
    (root / os.fsdecode(b"caf\xe9\x1b.txt")).write_text("Open late.")
    (file,) = discover(root, ["caf*"]).files
    assert file.id.isprintable()
    assert read_file(file).documents[0].text == "Open late."


def test_a_file_that_went_away_is_tried_again(root):
    (file,) = discover(root / "a.txt").files
    (root / "a.txt").unlink()
    assert read_file(file).retry


def test_size_is_limited(root, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5)
    assert "over the limit" in read_file(discover(root).files[0]).skipped[0].reason


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("web/node_modules/pad/README.md", "docs/web/node_modules: a folder of installed packages"),
        ("lib/site-packages/x.txt", "docs/lib/site-packages: a folder of installed packages"),
        ("vendor/modules.txt", "docs/vendor: a folder of installed packages"),
        ("tools/pyvenv.cfg", "docs/tools: a virtual environment"),
        (".NET notes/x.txt", "docs/.NET notes: a hidden folder"),
        (".env.local", "docs/.env.local: a file of credentials"),
    ],
)
def test_what_is_left_out_is_listed(root, name, reason):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text("Some text.")
    listing = discover(root)
    (entry,) = listing.skipped
    assert (len(listing.files), entry.lost) == (4, False)
    assert f"{entry.path}: {entry.reason}".startswith(reason)


@pytest.mark.parametrize("folder", ["people/CVS", "vendor", "venv", "Pods", "env", "drafts~", "2024.lock"])
def test_a_name_alone_hides_no_ordinary_folder(root, folder):
    (root / folder).mkdir(parents=True)
    (root / folder / "ann.txt").write_text("Ann is a welder.")
    assert f"docs/{folder}/ann.txt" in [file.id for file in discover(root).files]


@pytest.mark.parametrize(("stored", "typed"), [("cafe\u0301", "caf\xe9"), ("caf\xe9", "cafe\u0301")])
def test_either_spelling_of_an_accent_matches(root, stored, typed):
    (root / f"{stored}.txt").write_text("Open late.")
    assert len(discover(root, exclude=[f"{typed}.txt"]).files) == 4


def test_an_icloud_stub_is_listed_under_its_files_name(root):
    (root / ".plan.pdf.icloud").write_bytes(b"bplist00")
    (entry,) = discover(root).skipped
    assert (entry.path, entry.lost) == ("docs/plan.pdf", True)
    assert "not downloaded" in entry.reason
    assert not discover(root, exclude=["*.pdf"]).skipped


@pytest.mark.parametrize(
    ("status", "remote"),
    [
        ({"st_file_attributes": 0x400020}, True),
        ({"st_file_attributes": 0x80420}, False),  # pinned, and on the disk
        ({"st_flags": 0x40000020}, True),
        ({"st_flags": 0x20}, False),
    ],
)
def test_a_placeholder_is_not_offered_for_reading(root, monkeypatch, status, remote):
    monkeypatch.setattr(
        clutter, "is_placeholder", lambda _, real=clutter.is_placeholder: real(SimpleNamespace(**status))
    )
    listing = discover(root)
    assert (len(listing.files), len(listing.skipped)) == ((0, 4) if remote else (4, 0))
