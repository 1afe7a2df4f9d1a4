"""What a page holds besides its content: scripts, menus, banners and footers."""

import re
from collections.abc import Mapping
from typing import NamedTuple

UNSEEN = frozenset(
    {"script", "template", "noscript", "iframe", "annotation", "annotation-xml", "rt", "rp", "nav", "datalist", "xml"}
)
ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar", "doc-toc", "doc-backlink"})
NAME = re.compile(
    r"(?:^|[\s_-])(?:navheader|navfooter|headerlink|editsection|skip-link|cookie-?(?:banner|notice|consent|bar)"
    r"|linenos|backref|backlink|footnote-back|katex-html)(?:$|\s)"
)
MENU_NAME = re.compile(r"nav|menu|breadcrumb|sidebar|footer|share|social|related|\btoc|list-of-|pagination")
FOLDED_NAME = re.compile(r"tab(?!le)|panel|collaps|accordion|answer|content|math")
WHOLE_PAGE = frozenset({"html", "body", "main", "article"})
MENU_ITEM_CHARACTERS = 30
FOOTER_CHARACTERS = 300


class Counts(NamedTuple):
    """How much text there is, how much of it is in links, and how many links."""

    characters: int
    linked: int
    links: int


def is_boilerplate(tag: str, attributes: Mapping[str, str], names: str) -> bool:
    """Known by its tag, role, class or id."""
    if tag in UNSEEN:
        return True
    return bool(attributes) and tag not in WHOLE_PAGE and (attributes.get("role") in ROLES or bool(NAME.search(names)))


def is_folded(tag: str, attributes: Mapping[str, str], names: str) -> bool:
    """Whether a hidden element is one that a click or a script shows, such as a tab or a FAQ's answer."""
    return tag in WHOLE_PAGE or attributes.get("role") in ("tabpanel", "region") or bool(FOLDED_NAME.search(names))


def is_menu(tag: str, names: str, counts: Counts, in_content: bool) -> bool:
    """Known by what a block turned out to hold."""
    characters, linked, links = counts
    if tag == "footer" and not in_content:
        return characters < FOOTER_CHARACTERS or linked > characters / 2
    if tag == "body" or linked <= characters / 2:
        return False
    if tag in ("header", "aside") or MENU_NAME.search(names):
        return not (in_content and tag == "header")
    short_links = links >= 2 and linked > 0.85 * characters and linked < MENU_ITEM_CHARACTERS * links
    return short_links and tag in ("ul", "div") and not in_content
