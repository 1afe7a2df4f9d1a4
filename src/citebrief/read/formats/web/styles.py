"""The styles that change what a page says: struck, raised, lowered, hidden, bold, or in a font of symbols."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal

Effect = Literal["struck", "raised", "lowered", "hidden", "bold", "preformatted", "font"]
Effects = Mapping[Effect, bool | str]  # the font is a name

TAG_EFFECTS: dict[str, Effects] = {
    **{tag: {"struck": True} for tag in ("s", "del", "strike")},
    **{tag: {"bold": True} for tag in ("b", "strong")},
    "sup": {"raised": True},
    "sub": {"lowered": True},
}
# Each property, the effect that it decides, and the values that turn the effect on.
PROPERTIES: dict[str, dict[Effect, tuple[str, ...]]] = {
    "text-decoration": {"struck": ("line-through",)},
    "text-decoration-line": {"struck": ("line-through",)},
    "vertical-align": {"raised": ("super",), "lowered": ("sub",)},
    "display": {"hidden": ("none",)},
    "visibility": {"hidden": ("hidden", "collapse")},
    "font-weight": {"bold": ("bold", "bolder", "600", "700", "800", "900")},
    "white-space": {"preformatted": ("pre", "pre-wrap", "pre-line", "break-spaces")},
}
STRUCK_CLASSES = frozenset({"line-through", "text-decoration-line-through"})  # Tailwind's and Bootstrap's
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
SIMPLE_SELECTOR = re.compile(r"[a-z\d]*(?:[.#][\w-]+)?")
LAST_COMPOUND_PART = re.compile(r"[.#]?[\w-]+")


class Stylesheet:
    """The rules of a page's own style elements whose selector is `tag`, `.class`, `tag.class` or `#id`."""

    def __init__(self) -> None:
        self._rules: dict[str, dict[Effect, bool | str]] = {}
        self._revealed: set[str] = set()  # names that some other rule shows, as on a click or a narrow screen

    def add(self, css: str) -> None:
        for selectors, declarations, is_conditional in _rules(COMMENT.sub("", css).lower()):
            effects = declared(declarations)
            for selector in map(str.strip, selectors.split(",") if effects else ()):
                if not is_conditional and SIMPLE_SELECTOR.fullmatch(selector):
                    self._rules.setdefault(selector, {}).update(effects)
                elif effects.get("hidden") is False and selector:
                    self._revealed.update(LAST_COMPOUND_PART.findall(selector.split()[-1]))

    def effects(self, tag: str, attributes: Mapping[str, str]) -> Effects:
        """What the tag, the rules and the element's own attributes turn on or off, the most specific last."""
        if not (attributes or self._rules):
            return TAG_EFFECTS.get(tag, {})
        effects = dict(TAG_EFFECTS.get(tag, {}))
        if self._rules:
            names = [f".{name}" for name in attributes.get("class", "").lower().split()]
            names += [f"#{attributes['id'].lower()}"] if "id" in attributes else []
            for selector in (tag, *names, *(tag + name for name in names)):
                effects.update(self._rules.get(selector, {}))
            if effects.get("hidden") and not self._revealed.isdisjoint(names or [tag]):
                effects["hidden"] = False
        if "hidden" in attributes:
            effects["hidden"] = attributes["hidden"] != "until-found"
        if "face" in attributes:
            effects.update(declared(f"font-family:{attributes['face']}"))
        if "style" in attributes:
            effects.update(declared(attributes["style"]))
        if not STRUCK_CLASSES.isdisjoint(attributes.get("class", "").split()):
            effects["struck"] = True
        if tag not in ("b", "strong"):  # common resets put `sup` on the baseline, and then move it up by other means
            effects.update(TAG_EFFECTS.get(tag, {}))
        return effects


@lru_cache(maxsize=1024)
def declared(declarations: str) -> Effects:
    effects: dict[Effect, bool | str] = {}
    for declaration in declarations.lower().split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        if name == "font-family":
            effects["font"] = value.partition(",")[0].strip("\"' ")
        for effect, values in PROPERTIES.get(name, {}).items():
            effects[effect] = any(word in values for word in value.partition("!")[0].split())
    return effects


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it stands inside another, such as @media."""
    depth = 0
    for chunk in css.split("}"):
        *openings, declarations = chunk.split("{")
        depth += len(openings)
        if openings:
            yield openings[-1].rpartition(";")[2], declarations, depth > 1
        depth = max(depth - 1, 0)
