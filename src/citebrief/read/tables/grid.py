"""From a sheet to documents: one for each row of its tables, and for each line, comment and chart around them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from citebrief.documents import Document, Skipped
from citebrief.read.clean import UniqueNames, in_short, one_line
from citebrief.read.draft import LONGEST_HEADING, Draft, Piece
from citebrief.read.model import Content, Found
from citebrief.read.tables import records
from citebrief.read.tables.headers import is_amount, shared_name
from citebrief.read.tables.model import row_piece
from citebrief.read.tables.regions import Layout, Region
from citebrief.read.tables.roles import is_usual_name
from citebrief.read.tables.sheet import Sheet, Shown, column_letters

NOTE_WORDS = 8  # a line above a table is a heading if it has fewer
MOST_HEADINGS = 4


def documents(content: Content, sheet: Sheet, separator: str = "") -> Found:
    """A CSV file gives its `separator`, which rejoins cells that run past the header's end."""
    if sheet.is_hidden:
        yield Skipped(content.id, f"sheet {sheet.name} is hidden, and is left out", lost=False)
        return
    rows, columns = sheet.settle()
    letters = f"column{'s' * (len(columns) > 1)} {', '.join(map(column_letters, columns[:20]))}"
    if hidden := [in_short(rows, "row")] * bool(rows) + [letters] * bool(columns):
        yield Skipped(content.id, f"sheet {sheet.name}, {' and '.join(hidden)}: hidden, and left out", lost=False)
    yield from _GridReader(content, sheet, separator).documents()


class _GridReader:
    def __init__(self, content: Content, sheet: Sheet, separator: str) -> None:
        self._content, self._sheet, self._separator = content, sheet, separator
        self._asked = {content.columns.id, content.columns.date, *content.columns.text}
        self._ids = UniqueNames()
        self._notes: defaultdict[int, dict[int, list[Piece]]] = defaultdict(dict)  # those that no row has taken
        for (row, column), notes in sorted(sheet.notes.items()):
            self._notes[row][column] = notes

    def documents(self) -> Found:
        for region in Layout(self._sheet, self._is_known, expects_header=bool(self._separator)).regions():
            yield from self._table(region)
        for row, by_column in self._notes.items():
            for column, notes in by_column.items():
                about = [Piece(self._sheet.text(row, column)), *notes]
                yield self._aside(f"comment-{column_letters(column)}{row}", f"row {row}", about)
        counts: defaultdict[str, int] = defaultdict(int)
        for kind, pieces in self._sheet.figures:
            counts[kind] += 1
            yield self._aside(f"{kind} {counts[kind]}".replace(" ", "-"), f"{kind} {counts[kind]}", pieces)

    def _is_known(self, cell: str) -> bool:
        return bool(cell) and (is_usual_name(cell) or cell.strip() in self._asked)

    def _table(self, region: Region) -> Found:
        names, unique = region.names, UniqueNames()
        header = [cells for _, cells in region.header]
        body = [(number, cells) for number, cells in region.body if cells not in header]
        longest = max((len(cells) for _, cells in body), default=0)
        width = max(map(len, header)) if header and self._separator else max(longest, len(names))
        names = [
            unique.take(name or f"column {region.left + n}") for n, name in enumerate((names + [""] * width)[:width], 1)
        ]
        lines = [one_line(" ".join(cells)) for _, cells in region.above]
        # Over a single column, what looks like a header is as likely the heading of some notes.
        given = list(filter(None, region.names))
        title = lines[0] if lines else given[0] if len(given) == 1 and not self._is_known(given[0]) else ""
        headings = [line for line in lines[1:] if line.count(" ") + 1 < NOTE_WORDS][-MOST_HEADINGS:]
        # A header that holds amounts may be no header, and one over no rows would be said nowhere.
        doubtful = [row for row in region.header if any(map(is_amount, row[1])) or (region.above and not body)]
        for number, cells in region.above + doubtful:
            values = [one_line(cell) for cell in cells if cell]
            line = " ".join(values)
            is_context = len(values) == 1 and (line in headings or (line == title and line.count(" ") + 1 < NOTE_WORDS))
            if not (is_context and body):
                piece = row_piece(values) if len(values) > 1 else Piece(line)
                yield self._aside(f"above-header-{number}", f"row {number}", [piece])
        yield from records.documents(
            self._content,
            records.RecordTable(
                names,
                {number: self._record(self._names_in(number, region, names), cells) for number, cells in body},
                sheet=self._sheet.name,
                title=title[:LONGEST_HEADING],
                headings=headings,
                sections=self._sections(body),
                notes=self._take_notes(body, range(region.left, region.left + width)),
                ids=self._ids,
            ),
        )

    def _names_in(self, row: int, region: Region, names: list[str]) -> list[str]:
        """A value has the names of all the columns that it spans. A label that opens the row has its own."""
        for first, last in self._sheet.spans.get(row, ()):
            start, end = first - region.left, last - region.left + 1
            if 0 < start < len(names) and any(self._sheet.rows[row][region.left : first]):
                shared = shared_name(region.names[start:end])
                names = names if not shared or shared in names else [*names[:start], shared, *names[start + 1 :]]
        return names

    def _record(self, names: list[str], cells: Sequence[str]) -> dict[str, str]:
        if len(cells) > len(names):
            last = len(names) - 1
            cells = [*cells[:last], self._separator.join(cells[last:]).rstrip(self._separator)]
        pairs = zip(names, cells, strict=False)
        return {name: cell if type(cell) is Shown else cell.strip() for name, cell in pairs if cell}

    def _sections(self, body: Sequence[tuple[int, Sequence[str]]]) -> dict[int, str]:
        """For each row, the bold or merged label above it that has a row to itself, as "Costs" in a statement."""
        marked = self._sheet.stressed | self._sheet.spans.keys()
        sections, current = {}, ""
        for number, cells in body if marked else ():
            if number in marked and len(filled := list(filter(None, cells))) == 1:
                is_label = filled[0].count(" ") < NOTE_WORDS and not is_amount(filled[0])
                current = one_line(filled[0])[:LONGEST_HEADING] if is_label else ""
            elif current and number - 1 not in self._sheet.rows and number - 2 in sections:
                current = ""
            elif current:
                sections[number] = current
                current = "" if number in self._sheet.stressed else current  # its total
        return sections

    def _take_notes(self, body: Sequence[tuple[int, Sequence[str]]], columns: range) -> dict[int, list[Piece]]:
        rows = {number: self._notes[number] for number, _ in body if number in self._notes}
        return {
            number: [note for column in list(notes) if column in columns for note in notes.pop(column)]
            for number, notes in rows.items()
        }

    def _aside(self, name: str, place: str, pieces: Iterable[Piece]) -> Document:
        sheet = self._sheet.name
        draft = Draft([sheet] if sheet else [])
        draft.add(pieces, f"sheet {sheet}, {place}" if sheet else place)
        return draft.document(f"{self._content.id}#{sheet and sheet + '/'}{self._ids.take(name)}")
