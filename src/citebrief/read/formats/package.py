"""The zip archives that office files and e-books are."""

import posixpath
import zipfile
from io import BytesIO
from urllib.parse import unquote

from lxml import etree

from citebrief.read import limits
from citebrief.read.clean import real_title
from citebrief.read.dates import iso_date
from citebrief.read.model import LOCKED, UnreadableError

Element = etree._Element
ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def is_package(data: bytes) -> bool:
    """Whether `data` is a zip archive, or one that Office has encrypted."""
    return data.startswith(b"PK") or (data.startswith(b"\xd0\xcf\x11\xe0") and ENCRYPTED_STREAM in data)


class Package:
    """An archive whose unpacked size is known to be within the limit. Nothing is unpacked to disk."""

    def __init__(self, data: bytes) -> None:
        if is_package(data) and not data.startswith(b"PK"):
            raise UnreadableError(LOCKED)
        self._zip = zipfile.ZipFile(BytesIO(data))
        self.names = set(self._zip.namelist())
        size = sum(entry.file_size for entry in self._zip.infolist())
        if size > limits.UNPACKED_BYTES:
            limit = limits.megabytes(limits.UNPACKED_BYTES)
            raise UnreadableError(f"unpacks to {limits.megabytes(size)}, over the limit of {limit}: split the file")

    def part(self, name: str) -> bytes:
        """The bytes of one part."""
        return self._zip.read(name)

    def xml(self, name: str) -> Element:
        """One part, parsed with no outside entities."""
        return etree.fromstring(self.part(name), etree.XMLParser(resolve_entities=False, huge_tree=True))

    def relations(self, name: str) -> dict[str, str]:
        """The parts that an Office part refers to, by the id of the reference."""
        return {link.get("Id", ""): resolve(name, link.get("Target", "")) for link in self._links(name)}

    def related(self, name: str, kind: str) -> list[str]:
        """The parts of one kind, such as "styles", that an Office part refers to."""
        links = (link for link in self._links(name) if link.get("Type", "").endswith(f"/{kind}"))
        return sorted({resolve(name, link.get("Target", "")) for link in links} & self.names)

    def _links(self, name: str) -> list[Element]:
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        return list(self.xml(listing)) if listing in self.names else []

    def properties(self) -> tuple[str, str]:
        """The title and the date of an Office or OpenDocument file."""
        for name in self.names & {"docProps/core.xml", "meta.xml"}:
            root = self.xml(name)
            # The date of creation is often that of a template, so the last change comes first.
            dates = (root.findtext(f".//{{*}}{tag}") or "" for tag in ("modified", "date", "created", "creation-date"))
            return real_title(root.findtext(".//{*}title") or ""), next(filter(None, map(iso_date, dates)), "")
        return "", ""


def local_name(element: Element) -> str:
    """An element's tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def resolve(part: str, reference: str) -> str:
    """The name of the part that `reference` means from inside `part`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(reference))).lstrip("/")


def attribute(element: Element | None, name: str = "val") -> str:
    """An attribute in whichever namespace, since the strict and the usual form of Office's files differ in those."""
    ending = f"}}{name}"
    for key, value in [] if element is None else element.items():
        if key == name or str(key).endswith(ending):
            return str(value)
    return ""


def integer(text: str | None, default: int = 0) -> int:
    """The whole number in an attribute, if it holds one."""
    return int(text) if text and text.removeprefix("-").isdecimal() else default


def is_on(switch: Element | None) -> bool:
    """Whether a setting is there, and does not say that it is off."""
    return switch is not None and attribute(switch) not in ("0", "false", "off")
