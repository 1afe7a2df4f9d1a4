"""Rich text, with changes accepted. Notes and comments follow their paragraph."""

import codecs
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lxml import etree

from citebrief.documents import Skipped
from citebrief.read.clean import real_title
from citebrief.read.formats import equations, prose, typeset
from citebrief.read.formats.fields import is_page_field
from citebrief.read.formats.flow import PAGE_NUMBER, Flow, Paragraph
from citebrief.read.formats.numbering import bullet_label
from citebrief.read.formats.package import Element
from citebrief.read.formats.rtf_syntax import ControlWord, Group, fonts, parse
from citebrief.read.formats.runs import Look, Run, box, text_of
from citebrief.read.formats.story import CellRule, Story
from citebrief.read.formats.word_styles import BODY_TEXT, Format, shift_of, with_name
from citebrief.read.model import CUT_SHORT, Content, Found

UNREAD = frozenset(
    {"colortbl", "pict", "nonshppict", "nonesttables", "shprslt", "mmathPict", "objdata", "sn", "listtable", "revtbl"}
    | {"xe", "tc", "txe", "pn", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc", "fldinst"}
)
OPTIONAL_BUT_READ = frozenset({"shpinst", "nesttableprops", "ud", "do"})
MARGINS = frozenset(margin + side for margin in ("header", "footer") for side in ("", "l", "r", "f"))
CHARACTERS = {"tab": "\t", "line": "\n", "~": " ", "_": "-", "emdash": "—", "endash": "–", "bullet": "•"}
CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "chpgn": PAGE_NUMBER}
CHARACTERS |= dict.fromkeys(("emspace", "enspace", "qmspace", "page", "column", "pmartabql", "pmartabqc"), " ")
CHARACTERS |= dict.fromkeys(("pmartabqr", "pindtabql", "pindtabqc", "pindtabqr"), " ")
FILE_PAGES = {"mac": "mac-roman", "pc": "cp437", "pca": "cp850"}
SHIFTS = {"super": 1, "sub": -1, "nosupersub": 0}
UNDEFINED = 25  # a form field's result, where its default holds


def read(content: Content) -> Found:
    """One document."""
    root, is_complete = parse(content.data)
    walk = _RtfWalk()
    body = walk.story(root, _State())
    yield from prose.read(content.id, body, walk.margins, real_title(walk.title), "", walk.has_hidden_text)
    if not is_complete:
        yield Skipped(content.id, CUT_SHORT)


@dataclass
class _State:
    """What a group inherits, and what its end restores."""

    look: Look = Look()  # noqa: RUF009
    style: Format = Format()  # noqa: RUF009
    encoding: str = ""
    is_deleted: bool = False
    tables: int = 0
    stand_ins: int = 1  # bytes that follow a Unicode character, for the readers that cannot show it


@dataclass
class _OpenStory:
    """A story being read."""

    story: Story = field(default_factory=Story)
    paragraph: Paragraph = field(default_factory=Paragraph)
    asides: Flow = field(default_factory=list)
    rules: list[CellRule] = field(default_factory=list)
    row_words: set[str] = field(default_factory=set)


class _RtfWalk:
    def __init__(self) -> None:
        self.title, self.has_hidden_text = "", False
        self.margins: Flow = []
        self._page = _OpenStory()
        self._fonts: dict[int, tuple[str, str]] = {}
        self._styles: dict[int, Format] = {}
        self._encoding, self._default_font, self._commenter = "cp1252", 0, ""
        self._switches: set[str] = set()

    def story(self, group: Group, state: _State) -> Flow:
        outer, self._page = self._page, _OpenStory()
        self._end_paragraph(self._walk(group, replace(state, tables=0, style=Format(), look=Look())))
        inner, self._page = self._page, outer
        return inner.story.flow()

    def _runs(self, group: Group, state: _State) -> list[Run]:
        return [run for part in self.story(group, state) if isinstance(part, Paragraph) for run in part.runs]

    def _text(self, group: Group, state: _State) -> str:
        return "".join(run.text for run in self._runs(group, state))

    def _walk(self, group: Group, state: _State) -> _State:
        state, to_skip = replace(state), 0
        for token in group:
            if isinstance(token, bytes):
                self._add(token[to_skip:].decode(state.encoding or self._encoding, "replace"), state)
                to_skip = max(to_skip - len(token), 0)
            elif isinstance(token, Group):
                self._group(token, state)
                to_skip = 0
            elif token.name == "u":
                self._add(chr(token.number % 0x10000), state)
                to_skip = state.stand_ins
            elif token.name in CHARACTERS:
                self._add(CHARACTERS[token.name], state)
            else:
                self._word(token, state)
        if group.name == "rtf":  # the last paragraph needs no mark
            self._end_paragraph(state)
        return state

    def _add(self, text: str, state: _State) -> None:
        runs = self._page.paragraph.runs
        if text and not state.is_deleted:
            self.has_hidden_text |= state.look.hidden and bool(text.strip())
            if runs and "\udc00" <= text[0] <= "\udfff":  # the second half of a character
                text = (runs.pop().text + text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            runs.append(Run(text, state.look))

    def _group(self, group: Group, state: _State) -> None:
        paragraph, is_seen = self._page.paragraph, not (state.is_deleted or state.look.hidden or state.look.struck)
        match group.name:
            case "fonttbl":
                self._fonts = fonts(group)
            case "stylesheet":
                self._read_styles(group)
            case "info":
                self.title = "".join(self._text(title, state) for title in group.find("title"))
            case "listtext" | "pntext":
                runs = [run for run in self._runs(group, state) if run.text.strip()]
                label = text_of(runs).strip()
                is_number = any(map(str.isalnum, label)) and label != "o"
                paragraph.label = (
                    label if is_number else "".join(bullet_label(r.text.strip(), r.look.font) for r in runs)
                )
                paragraph.depth = int(bool(runs))
            case "footnote" if is_seen:
                paragraph.notes += typeset.notes(self.story(group, state))
            case "atnauthor":
                self._commenter = self._text(group, state)
            case "annotation":
                paragraph.notes += typeset.notes(self.story(group, state), self._commenter)
            case "shptxt" | "dptxbxtext" if is_seen:
                self._page.asides += self.story(group, state)
            case "field":
                self._field(group, state)
            case "moMath" | "moMathPara" if is_seen:
                paragraph.runs.append(Run(equations.from_office(self._equation(group, state)), is_equation=True))
            case "upr":  # the same text twice, the second time in Unicode
                self._walk(Group(group.find("ud")), state)
            case name if name in MARGINS:
                if {"l": "facingp", "f": "titlepg"}.get(name[6:], "") in ("", *self._switches):
                    self.margins += self.story(group, state)
            case "sp":
                pass
            case name if name not in UNREAD and (name in OPTIONAL_BUT_READ or not group.is_optional):
                self._walk(group, state)

    def _word(self, word: ControlWord, state: _State) -> None:
        name, number = word
        page = self._page
        match name:
            case "par" | "sect" if not state.is_deleted:
                self._end_paragraph(state)
            case "cell" | "nestcell":
                depth = 1 if name == "cell" else max(state.tables, 2)
                self._end_paragraph(replace(state, tables=depth))
                page.story.end_cell(depth)
            case "row" | "nestrow":
                page.story.end_row(1 if name == "row" else max(state.tables, 2), page.rules, "trhdr" in page.row_words)
            case "trowd":
                page.rules, page.row_words = [], set()
            case "trhdr" | "clmrg" | "clvmrg":
                page.row_words.add(name)
            case "cellx":
                page.rules.append(CellRule(number, "clmrg" in page.row_words, "clvmrg" in page.row_words))
                page.row_words &= {"trhdr"}
            case "pard":
                state.style, state.tables = Format(), 0
            case "intbl" | "itap":
                state.tables = number if name == "itap" else max(state.tables, 1)
            case "s":
                state.style = self._styles.get(number, Format())
                state.look = state.look if state.style.look == Look() else state.style.look
            case "outlinelevel":
                state.style = state.style._replace(heading=(number + 1) * (0 <= number < BODY_TEXT))
            case "ilvl":
                state.style = state.style._replace(list_level=number)
            case "uc":
                state.stand_ins = max(number, 0)
            case "ansicpg":
                with suppress(LookupError):  # Word passes over a code page that it does not know
                    self._encoding = codecs.lookup("mac-roman" if number == 10000 else f"cp{number}").name
            case "mac" | "pc" | "pca":
                self._encoding = FILE_PAGES[name]
            case "deff":
                self._default_font = number
            case "titlepg" | "facingp":
                self._switches.add(name)
            case _:
                self._character_word(name, number, state)

    def _character_word(self, name: str, number: int, state: _State) -> None:
        match name:
            case "plain":
                font, state.encoding = self._fonts.get(self._default_font, ("", ""))
                state.look, state.is_deleted = Look(font=font), False
            case "f":
                font, state.encoding = self._fonts.get(number, ("", ""))
                state.look = state.look._replace(font=font)
            case "b":
                state.look = state.look._replace(bold=bool(number))
            case "strike" | "striked":
                state.look = state.look._replace(struck=bool(number))
            case "v":
                state.look = state.look._replace(hidden=bool(number))
            case "deleted" | "mvf":
                state.is_deleted = bool(number)
            case "super" | "sub" | "nosupersub":
                state.look = state.look._replace(shift=SHIFTS[name] * bool(number))
            case "up" | "dn":
                state.look = state.look._replace(shift=shift_of(number if name == "up" else -number))

    def _end_paragraph(self, state: _State) -> None:
        page, paragraph, style = self._page, self._page.paragraph, state.style
        paragraph.heading, paragraph.role = style.heading, style.role
        paragraph.depth *= max((style.list_level or 0) + 1, style.style_depth)
        if paragraph.runs or paragraph.notes or page.asides or not state.tables:
            page.story.add([paragraph, *page.asides], state.tables)
        page.paragraph, page.asides = Paragraph(), []

    def _field(self, group: Group, state: _State) -> None:
        instruction = "".join(self._text(found, state) for found in group.find("fldinst")).strip()
        form = {
            name: n
            for found in group.find("formfield")
            for part in (found, *found.groups())
            for name, n in part.words().items()
        }
        result = form.get("ffdefres", 0) if form.get("ffres", UNDEFINED) == UNDEFINED else form["ffres"]
        kind, *arguments = instruction.split() or [""]
        if is_page_field(instruction):
            self._add(PAGE_NUMBER, state)
        elif kind == "FORMCHECKBOX" and form:
            self._add(box(bool(result), state.look).text, state)
        elif kind == "FORMDROPDOWN" and (entries := list(group.find("ffl"))[result:]):
            self._add(self._text(entries[0], state), state)
        elif kind == "SYMBOL" and arguments and arguments[0].isdecimal():
            font = instruction.partition('"')[2].partition('"')[0]
            self._add(chr(int(arguments[0])), replace(state, look=state.look._replace(font=font)))
        else:
            self._walk(group, state)

    def _equation(self, group: Group, state: _State) -> Element:
        """RTF spells Office Math's elements as groups, with an "m" before each name."""
        element = etree.Element(group.name.removeprefix("m") or "group")
        if group.name == "mr" or ControlWord("mr") in group:
            element.tag, element.text = "t", self._text(group, state)
        elif not group.groups():
            element.set("val", self._text(group, state))
        else:
            element.extend(self._equation(inner, state) for inner in group.groups())
        return element

    def _read_styles(self, sheet: Group) -> None:
        for group in sheet.groups():
            if not group.is_optional and "s" in (words := group.words()):
                state = _State(style=self._styles.get(words.get("sbasedon", -1), Format()))
                for token in group:
                    if isinstance(token, ControlWord) and token.name != "s":
                        self._word(token, state)
                name = self._text(group, _State()).partition(";")[0].partition(",")[0].strip()
                self._styles[words["s"]] = with_name(state.style._replace(look=state.look), name)
