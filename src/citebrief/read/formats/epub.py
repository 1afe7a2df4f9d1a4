"""E-books, chapter by chapter in reading order."""

from functools import partial

from citebrief.documents import Skipped
from citebrief.read.clean import decode_markup, one_line
from citebrief.read.dates import iso_date
from citebrief.read.draft import Draft
from citebrief.read.formats import html
from citebrief.read.formats.package import Package, resolve
from citebrief.read.formats.web.blocks import Blocks
from citebrief.read.model import Content, Found, UnreadableError

ENCRYPTION = "META-INF/encryption.xml"
LONGEST_LABEL = 60


def read(content: Content) -> Found:
    """One document, with a place for each chapter."""
    package = Package(content.data)
    root_name = next(package.xml("META-INF/container.xml").iter("{*}rootfile")).get("full-path", "")
    root = package.xml(root_name)
    parts = {item.get("id"): resolve(root_name, item.get("href", "")) for item in root.iter("{*}item")}
    chapters = [parts[item.get("idref")] for item in root.iter("{*}itemref")]
    if ENCRYPTION in package.names:  # also present when only fonts are scrambled
        locked = {resolve("", item.get("URI", "")) for item in package.xml(ENCRYPTION).iter("{*}CipherReference")}
        if locked & set(chapters):
            raise UnreadableError("locked by digital rights management")
    draft, hides_text = Draft(), False
    for name in dict.fromkeys(chapters):
        if name not in package.names:
            yield Skipped(content.id, f"its chapter {one_line(name)} is missing")
            continue
        page = html.parse(decode_markup(package.part(name)), Blocks(linked=partial(_stylesheet, package, name)))
        hides_text |= page.hides_text
        heading = one_line(page.heading)
        label = heading if len(heading) <= LONGEST_LABEL else f"{heading[:LONGEST_LABEL]}…"
        draft.add(page.recognised(), label and f"“{label}”")
    date = iso_date(root.findtext(".//{*}date") or "")
    yield draft.document(content.id, root.findtext(".//{*}title") or "", {"date": date})
    if hides_text:
        yield html.hidden_text(content.id)


def _stylesheet(package: Package, chapter: str, address: str) -> str:
    name = resolve(chapter, address)
    return package.part(name).decode("utf-8-sig", "replace") if name in package.names else ""
