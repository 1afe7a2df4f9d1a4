"""Files that exist to hold secrets, known by their content: keys, credentials and password exports."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from itertools import groupby

from citebrief.documents import Document, Skipped
from citebrief.read.keys import KEY, has_key
from citebrief.read.model import CREDENTIALS, Content, Found, withheld

LARGEST = 64 * 1024  # bytes in a file of keys or credentials
PASSWORDS = "a list of passwords"
ARMOUR = re.compile(r"^-{4,5} ?BEGIN ([A-Z0-9 ]+?) ?-{4,5}$(?:(?!BEGIN ).)*?(?:-{4,5} ?END \1 ?-{4,5}|\Z)", re.M | re.S)
SETTING = re.compile(r"""(?:export |set |- )?["']?([\w.@/-]+)["']? ?[=:] ?("[^"]*"|'[^']*'|\S*),?(?: #.*)?""")
JSON_OBJECT = re.compile(r'{\s*".*}', re.DOTALL)
JSON_SETTING = re.compile(r'"([\w.-]+)"\s*:\s*("[^"]*")')
FILLER = re.compile(r"(?:#|;|//).*|\[.*\]|[\W_]*")
SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase)|[_.-]pass|pwd|secret|token|(?:api|access|secret|private|account)[_.-]?key|key-data)$",
    re.IGNORECASE,
)
PLACEHOLDER = re.compile(
    r"|[<$%{\[].*|.*(?:\.\.\.|…|\*\*\*|xxx).*|(?:your|change|replace|example).*|secret|password|true|false|yes|no|none|null",
    re.I,
)
LOGIN_LINE = re.compile(r"(?:machine \S+ )?(?:login \S+ )?password \S+|\w+://[^\s/:@]+:[^\s/@<$*{]+@\S+")
NETRC_LINE = re.compile(r"(?:machine|login|account) \S+")
LIST_NAME = re.compile(
    r"(?:^|[/#])(?:my.)?(?:passwords|credentials|logins|(?:[\w-]+.)?(?:recovery|backup).codes)(?:\.txt)?$", re.I
)
SENTENCE = re.compile(r"\b(?:\w+,? ){5}\w+[.?!](?:\s|$)")
PASSWORD_COLUMNS = frozenset(
    {"password", "passwords", "loginpassword", "passwd", "pwd", "passphrase", "secretaccesskey"}
    | {"passwort", "kennwort", "motdepasse", "contraseña", "senha", "wachtwoord", "lösenord", "hasło", "пароль"}
    | {"密码", "パスワード"}
)
ACCOUNT_COLUMN = re.compile(
    r"user|login|url|site|mail|account|accesskey|benutzer|identifiant|usu[aá]rio|^name$|^title$"
)


def secret_kind(content: Content) -> str | None:
    """What a file of text is, if it is there to hold secrets. One that only speaks of them is not."""
    head = content.data[:4096] if len(content.data) > LARGEST else content.data
    # Every file passes here, and its signs are ASCII, so only the encoding that would hide them matters.
    text = head.decode("utf-16" if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig", "replace")
    lines = text.strip().splitlines()
    if _is_export(lines):
        return PASSWORDS
    if len(content.data) > LARGEST or "```" in text:  # a fence shows an example
        return None
    text = "\n".join(lines)
    if _is_key(text):
        return "a private key"
    if LIST_NAME.search(content.id) and not SENTENCE.search(text):
        return CREDENTIALS
    return CREDENTIALS if _is_credentials(text, content.suffix) else None


def without_password_tables(content: Content, found: Found) -> Found:
    """The records of a file, but for those of a sheet that lists passwords."""

    def sheet(item: Document | Skipped) -> str | None:
        return item.id.removeprefix(content.id).rpartition("/")[0] if isinstance(item, Document) else None

    for name, group in groupby(found, sheet):
        items = list(group)
        if _names_passwords({column for item in items if isinstance(item, Document) for column in _columns(item)}):
            yield withheld(content.id, f"sheet {name.lstrip('#')}: {PASSWORDS}" if name else PASSWORDS)
        else:
            yield from items


def _columns(record: Document) -> Iterator[str]:
    yield from record.metadata
    for block in record.blocks:
        yield from block.columns


def _names_passwords(columns: Iterable[str]) -> bool:
    """A column of passwords, and one that says what they open. A sentence between commas names no column."""
    words = [re.findall(r"[^\W_]+", column.lower()) for column in columns]
    names = {"".join(name) for name in words if len(name) <= 3}
    return bool(names & PASSWORD_COLUMNS) and any(map(ACCOUNT_COLUMN.search, names - PASSWORD_COLUMNS))


def _is_export(lines: list[str]) -> bool:
    """A header and a row, as a program separates them: with no space after the comma."""
    rows = [re.split(r"[,;\t](?! )", line) for line in lines[:2]]
    return len(rows) == 2 and len(rows[1]) >= len(rows[0]) and _names_passwords(rows[0])


def _is_key(text: str) -> bool:
    """Keys, with nothing but certificates and comments beside them."""
    if text.startswith("PuTTY-User-Key-File-"):
        return True
    if not (has_key(text) or ("PRIVATE" in text and any("PRIVATE KEY" in label for label in ARMOUR.findall(text)))):
        return False
    return all(FILLER.fullmatch(line.strip()) for line in KEY.sub("", ARMOUR.sub("", text)).split("\n"))


def _is_credentials(text: str, suffix: str) -> bool:
    """Nothing but settings, of which one is a secret with a value."""
    if JSON_OBJECT.fullmatch(text) and suffix not in (".jsonl", ".ndjson"):
        return any(_is_secret(*setting) for setting in JSON_SETTING.findall(text))
    secrets = settings = others = 0
    for raw in text.split("\n"):
        line = " ".join(raw.split())
        if LOGIN_LINE.fullmatch(line):
            secrets, settings = secrets + 1, settings + 1
        elif setting := SETTING.fullmatch(line):
            secrets, settings = secrets + _is_secret(*setting.groups()), settings + 1
        elif not (FILLER.fullmatch(line) or NETRC_LINE.fullmatch(line)):
            others += 1
            if SENTENCE.search(line) or others > 10:
                return False
    return secrets > 0 and settings >= 4 * others


def _is_secret(name: str, value: str) -> bool:
    value = value.strip("\"',")
    return bool((SECRET_NAME.search(name) and not PLACEHOLDER.fullmatch(value)) or LOGIN_LINE.fullmatch(value))
