import base64
import json
import random
from dataclasses import replace
from email.message import EmailMessage

import openpyxl
import pytest

from citebrief.read import discover, read_file
from citebrief.read.draft import Draft, Piece
from citebrief.read.keys import STAND_IN, without_keys

BODY = base64.encodebytes(random.Random(1).randbytes(400)).decode()
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
KEY = f"{BEGIN}\n{BODY}{END}\n"
PROSE = "The pump must be restarted after the gate has closed."


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, allowed=False):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(replace(discover(tmp_path / name).files[0], allowed=allowed))

    return read


def texts(reading):
    return "\n".join(f"{found.title} {found.text} {found.metadata}" for found in reading.documents)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("minutes.txt", KEY, "a private key"),
        ("server.pem", f"-----BEGIN CERTIFICATE-----\n{BODY}-----END CERTIFICATE-----\n{KEY}", "a private key"),
        ("saved.txt", KEY.replace("\n", "\r\n").encode("utf-16"), "a private key"),
        ("cut", KEY[:200], "a private key"),
        ("putty.txt", "PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\n", "a private key"),
        ("age.txt", f"# created: today\nAGE-SECRET-KEY-1{'Q7' * 29}\n", "a private key"),
        ("cloud", "[default]\nregion = eu-west-1\naws_secret_access_key = k8Jq2\n", "credentials"),
        ("env.txt", "export DEBUG=1\nexport DATABASE_URL=postgres://ann:tulip42@db/shop\n", "credentials"),
        ("_netrc", "machine example.org\n  login ann\n  password tulip42\n", "credentials"),
        ("client", json.dumps({"installed": {"client_id": "7", "client_secret": "k8Jq2"}}), "credentials"),
        ("Passwords.txt", "bank tulip42\nmail otter7\n", "credentials"),
        ("export.csv", "folder,name,login_uri,login_username,login_password\n,bank,b.example,ann,tulip\n", "passwords"),
        ("export.txt", '"Title";"User Name";"Password"\r\n"bank";"ann";"tulip"\r\n', "passwords"),
        ("rows.jsonl", '{"username": "ann", "password": "tulip42"}\n{"username": "bo", "password": "x"}', "passwords"),
    ],
)
def test_a_secret_is_known_by_its_content_and_can_be_allowed(read, name, content, reason):
    reading = read(name, content)
    (entry,) = reading.skipped
    assert (reading.documents, entry.lost) == ([], False)
    assert reason in entry.reason
    assert read(name, allowed=True).documents


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("keys.md", f"# Keys\n\n```\n{BEGIN}\n<your key>\n{END}\n```\n"),
        ("keys.txt", f"A key opens with {BEGIN} and closes with {END}, and is never shared."),
        ("short.txt", f"Paste it so:\n\n{BEGIN}\nMIIEvQIBADANBg...\n{END}\n"),
        ("setup.txt", f"{PROSE}\n\n[default]\naws_secret_access_key = k8Jq2\n"),
        ("sample.txt", "user = ann\npassword = <your password>\napi_key = ${KEY}\n"),
        ("passwords.txt", "A password must have twelve characters or more."),
        ("help.txt", "Username, password, email\nAll three, as it happens, are needed\n"),
        ("tickets.csv", "id,user,subject\n1,ann,Password\n2,bo,Printer\n"),
        ("router.md", f"{PROSE}\n\n| User | Password |\n| --- | --- |\n| admin | admin |\n"),
        ("public", f"-----BEGIN PUBLIC KEY-----\n{BODY}-----END PUBLIC KEY-----\n"),
    ],
)
def test_what_only_speaks_of_secrets_is_read(read, name, content):
    reading = read(name, content)
    assert reading.documents
    assert not reading.skipped


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("note.txt", f"{PROSE}\n\n{KEY}\nThen ring Ann."),
        ("note.md", f"{PROSE}\n\n```\n{KEY}```\n\nThen ring Ann."),
        ("bare.md", f"{PROSE}\n\n{KEY}\nThen ring Ann."),
        ("cut.txt", f"{PROSE}\n\n{BEGIN}\n{BODY}\nThen ring Ann."),
        ("note.html", f"<p>{PROSE}</p>{''.join(f'<p>{line}</p>' for line in KEY.splitlines())}<p>Then ring Ann.</p>"),
        ("note.jsonl", json.dumps({"text": f"{PROSE} Then ring Ann.", "attached": KEY})),
    ],
)
def test_a_note_is_read_without_its_key(read, name, content):
    reading = read(name, content)
    assert PROSE in texts(reading)
    assert "Then ring Ann." in texts(reading)
    assert not [line for line in BODY.split() if line[:4] in texts(reading)]
    assert [entry.lost for entry in reading.skipped] == [False]
    assert BODY[:12] in texts(read(name, allowed=True))


def test_blocks_and_places_follow_the_text():
    draft = Draft()
    draft.add([Piece(PROSE), *map(Piece, KEY.splitlines())], "p. 1")
    draft.add([Piece("Afterwards", "heading", 1), Piece("Ring Ann.")], "p. 2")
    found = without_keys(draft.document("note"))
    spans = [found.text[block.start : block.end] for block in found.blocks]
    assert spans == [PROSE, STAND_IN, "Afterwards", "Ring Ann."]
    assert found.text[found.places[1].start :] == "Afterwards\n\nRing Ann."


def test_an_attached_key_is_left_out(read):
    message = EmailMessage()
    message["Subject"] = "Access"
    message.set_content(PROSE)
    message.add_attachment(KEY.encode(), maintype="application", subtype="octet-stream", filename="access.txt")
    reading = read("mail.eml", message.as_bytes())
    assert [found.id for found in reading.documents] == ["mail.eml"]
    assert [(entry.path, entry.lost) for entry in reading.skipped] == [("mail.eml#access.txt", False)]
    assert BODY[:12] in texts(read("mail.eml", allowed=True))


def test_only_the_sheet_of_passwords_is_left_out(read, tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "Logins": [["Site", "Username", "Password"], ["bank", "ann", "tulip42"], ["mail", "ann", "otter7"]],
        "Prices": [["Item", "Price"], ["Rope", 12], ["Chain", 30]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "office.xlsx")
    reading = read("office.xlsx")
    assert "Rope" in texts(reading)
    assert "tulip42" not in texts(reading)
    assert any("sheet Logins: a list of passwords" in entry.reason for entry in reading.skipped)
