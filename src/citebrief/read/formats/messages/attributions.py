"""The lines by which mail programs introduce an earlier message, and whom they name."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from citebrief.read.clean import squeeze

Purpose = Literal["new", "reply", "forward"]

PREFIX = re.compile(r"\b(?:(fwd?|wg|tr|rv|enc)|re|aw|sv|antw|res)(?:\[\d+\])? ?:", re.IGNORECASE)
FORWARDED = re.compile(
    r"\W{0,40}(?:(?:begin )?forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado)\W*$",
    re.IGNORECASE,
)
SEPARATOR = re.compile(r"[-_]{2,40} ?\w[^-_:]{4,40}[-_]{2,40}$")
FIELDS = {
    "from": "from von de da van från fra od",
    "sent": "sent gesendet envoyé enviado inviato verzonden skickat sendt",
    "subject": "subject betreff objet asunto assunto oggetto onderwerp ämne emne",
    "other": "date datum fecha data to an à para a aan till til cc bcc reply-to importance attachments",
}
ROLES = {name: role for role, names in FIELDS.items() for name in names.split()}
FIELD = re.compile(r"\*?([\w-]{1,12})(?: el| em)? ?:\*? *(.*)")
WROTE = re.compile(r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev)\b")
OPENING = re.compile(r"(?:On|Am|Le|El|Il|Em|Op|Den) ")
ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w.-]{1,200}\w")
UP_TO_THE_TIME = re.compile(r".*\d\S*(?: (?:[AaPp]\.?[Mm]\b\.?|Uhr|GMT|UTC|[A-Z]{1,2}[SDE]T\b))*")
UP_TO_THE_MONTH = re.compile(r"^\D* \d\d?\w{0,2}\.? (?:de )?[^\W\d]+\.?,(?=\D*$)")  # of a date with no year or time
LONGEST_LINE = 400
LONGEST_HEADER = 40  # lines


class Header(NamedTuple):
    """The fields above an earlier message."""

    author: str | None
    subject: str
    length: int  # in lines


def purpose(subject: str) -> Purpose:
    """By the latest prefix, which a gateway's "[EXTERNAL]" may precede."""
    prefix = PREFIX.search(subject[:60])
    return "new" if not prefix else "forward" if prefix[1] else "reply"


def display_name(sender: str) -> str | None:
    """Of "Ann Lee <ann@example.org>" and its like: the name, or else the address."""
    sender = sender[:LONGEST_LINE]
    name = squeeze(re.sub(r"<.*>|\[mailto:.*\]", " ", sender))
    name = ADDRESS.sub("", name).strip(" \"'*,:")
    name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
    address = ADDRESS.search(sender)
    return name or (address[0] if address else None)


def header(lines: Sequence[str], is_announced: bool) -> Header | None:
    """The header that opens `lines`. A ticket's "From:", "To:" and "Date:" are none: they name no mail."""
    fields: dict[str, str] = {}
    length, seen = 0, set()
    for n, line in enumerate(lines):
        field = FIELD.match(line.strip())
        if field and (name := field[1].lower()) in ROLES and name not in seen:
            fields.setdefault(ROLES[name], field[2])
            seen.add(name)
            length = n + 1
        elif not fields or (line.strip() and not (n == length and ("@" in line or ";" in line))):
            break
        elif line.strip():  # a long list of recipients goes on
            length = n + 1
    if "from" not in fields:
        return None
    names_mail = "sent" in fields or "subject" in fields or ("@" in fields["from"] and len(fields) > 1)
    return (
        Header(display_name(fields["from"]), fields.get("subject", ""), length) if is_announced or names_mail else None
    )


def is_attribution(line: str, dated: bool) -> bool:
    """As "On 1 May, Ann wrote:". Unless it is `dated`, it may also introduce a line from a book."""
    if not line.endswith(":") or len(line) > LONGEST_LINE:
        return False
    has_date, has_address = any(map(str.isdigit, line)), "@" in line and "<" in line
    if dated:
        return has_date and bool(WROTE.search(line)) and (has_address or bool(OPENING.match(line)))
    return bool(WROTE.search(line)) or (has_date and has_address)


def attributed_to(line: str) -> str | None:
    before, bracket, address = line.partition("<")
    before = UP_TO_THE_MONTH.sub("", before)
    name = UP_TO_THE_TIME.sub("", before, count=1) if not ADDRESS.search(before) else before.rpartition(", ")[2]
    if OPENING.match(name):  # a date in words, whose end only a comma shows
        name = name.rpartition(",")[2] if "," in name else ""
    address = address.rpartition(">")[0]
    return display_name(f"{WROTE.sub('', name)}{bracket and f'<{address}>'}")
